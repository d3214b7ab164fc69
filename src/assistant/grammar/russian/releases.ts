import type { Rules } from '../pattern.ts'

/** Orders that end a pause or a lock, and the words that overrule a stop rule. */
export const RELEASES: Rules = {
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
  // "Мне всё равно" and "всё равно, …" say only that the speaker does not care.
  anyway: '(!(мне | нам) все равно !, | принудительно) @force @aside',
}
