import type { Rules } from '../pattern.ts'

/** Orders that end a pause or a lock, and the word that overrules a stop rule. */
export const RELEASES: Rules = {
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
  // After a pause it may only change the subject.
  anyway: '(!, | , @offhand) (anyway | anyhow | regardless | all same) @force @aside',
}
