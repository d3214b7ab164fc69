import type { Rules } from '../pattern.ts'

/** Sentences about the agent as a whole: status, alerts and help. */
export const OVERVIEW: Rules = {
  status: `[<what-is> | a | an] [current | overall | full | quick | general] [system | your
      | <place>] (status [report | update | check] | overview | summary | report | update | situation
      | sitrep | state of things | dashboard | rundown | run down | lowdown | recap | snapshot | picture
      | latest | stats | numbers | check | health [check]) [<here> | (of | on | for) (<place> | everything
      | things | [all] (sensors | devices))]
    | (<how-is> (everything | it | things | <place> | plants | system) | how are (you | we) | how (things
      | everything) <is>) [going | doing | looking] [<here>] [today]
    | <what-is> (going on | happening | up | new) [<here>]
    | [<is>] (everything | all | things | <place>) [<is>] [running | working | going | looking] (ok | okay
      | fine | alright | all right | good | well | normal | in order | smoothly) [<here>]
    | @if-devices [<what-is>] [all] [current | latest] (readings | sensors | sensor (readings | values
      | data) | conditions) [<here>]
    | everything
    | @if-devices (<what-is> | (which | what) (output~ | device~ | relay~) <is>
      | <is> anything) [still] <condition> [and <what-is> <condition>]
    | how (do | does) (things | everything | it | <place>) look
    | (fill me in | catch me up | update me | bring me up to (speed | date))
    | @if-devices what (do | are) [all] sensors (say{,ing} | show{,ing}) | run me through everything
    | <what-is> [current] state of (everything | <place>) | anything (i should know | to report)
    | where (do (we | things) stand | are we at) | how goes it | what (have you got | do you see)
    | (any | what <is>) news | brief me | <what-is> (deal | story | word | score) [<here>]
    | how <is> it all [going | looking]`,
  alert: 'alert~ | alarm~ | warning~',
  alerts: `[<is> there | do (we | i | you) have | what are] [any | all] [active | open | current | new]
      (<alert> | problems | issues) [active]
    | (what | which) <alert> are (there | active | open)
    | [<is>] (anything | something) wrong
    | <what-is> wrong | what [has] [just] (happened | went wrong) @ended`,
  acknowledge: `(ack | acknowledge @direct | acknowledged) [all | that | this | it] [<alert>]
    | @direct (dismiss [all | that | this] <alert> | (silence | mute | snooze) @sounds [all | that | this] <alert> [<for>])
    | @direct @sounds ((stop | (turn | switch | shut) off) [that] alarm | (turn | switch | shut) [that] alarm off)
      [<for>]
    | <alert> acknowledged
    | [i] (saw | have seen | got) <alert>`,
  help: `[/] help [me] | / start | [i] need help | what (can | do) you do
    | what can i (say | ask [you] | do) | [show | list] [me] [your | available] commands
    | what commands (are there | do you (know | understand | have | support))
    | how (do i use (you | this) | does this work | can you help [me]) | what do you understand
    | what are your (commands | capabilities)`,
}
