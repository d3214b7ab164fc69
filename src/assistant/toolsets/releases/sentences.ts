import type { Sentences } from '../toolset.ts'

/** Orders that end a pause or a lock. */
export const SENTENCES: Sentences = {
  en: {
    order: '| <release>',
    'terse-order': '| <terse-release>',
    release: `@resume ((put | set | switch | turn | return | hand | give) (<target> [back] | back <target>) <to-automatic>
      | (go | switch | return | set) [back] to <automatic> | <restart> <automatic> [(for | on) <target>]
      | (<restart> | (turn | switch) on) (automatic | auto) <named> | resume <everything>
      | (unpause | un pause) [<target>] | take <target> off (pause | hold)
      | (end | cancel | lift | clear | remove) (pause [(on | of | for) <target>] | <target> ['s] pause))
    | @unlock @locks ((unlock | unblock) <target> | (clear | reset | remove | lift) (lock (on | of | from) <target>
      | <target> ['s] lock))`,
    'terse-release':
      '@resume ([<target>] back (to | (on | in) @hedged) <automatic> | <target> (to | <becomes>) <automatic>) [<here>]',
    'to-automatic': '(to | on | in | into) <automatic>',
    automatic: '(automatic | auto) [mode | control] | automation | [its | their] rules',
  },
  ru: {
    order: '| <release>',
    'terse-order': '| <terse-release>',
    release: `@resume (({верни,переведи,переключи,поставь}{,те} @direct | [<request>] (вернуть | перевести))
        & [<target>] & [обратно] & <to-automatic> & [<here>]
      | {верни,включи,возобнови}{,те} @direct (автоматику | правила | автоматический режим) [для <target>] [<here>]
      | (вернись | вернитесь) @direct <to-automatic> | {верни,отдай}{,те} @direct <target> правилам
      | {включи,возобнови}{,те} @direct автоматический~ <named> | возобнови{,те} @direct <everything>
      | ({сними,отмени,убери,заверши}{,те} @direct | [<request>] (снять | отменить | убрать)) паузу [[с | со | у | для] <target>]
      | (сними{,те} @direct | [<request>] снять) & [<target>] & с паузы)
    | @unlock @locks ((разблокируй{,те} @direct | [<request>] разблокировать) & <target>
      | ({сними,сбрось}{,те} @direct | [<request>] (снять | сбросить)) блокировку [с | со | у] <target>)`,
    'terse-release': '@resume ([<target>] (обратно | назад) | <target>) <to-automatic> [<here>]',
    'to-automatic': '(в | на) (автоматический режим | авто [режим] | авторежим | автомат | автоматику)',
  },
}
