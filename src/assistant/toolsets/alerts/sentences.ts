import type { Sentences } from '../toolset.ts'

/** Questions about alerts, and the orders that acknowledge or silence them. */
export const SENTENCES: Sentences = {
  en: {
    asked: '| @alerts <alerts>',
    question: '| @acknowledge [<request>] <acknowledge>',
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
  },
  ru: {
    asked: '| @alerts <alerts>',
    question: '| @acknowledge <acknowledge>',
    alert: 'тревога~ | оповещение~ | предупреждение~ | уведомление~ | алерт~ | авария~ | сигнал~',
    alerts: `[есть [ли]] & [какие [нибудь | то] | все | список] [активный~ | текущий~ | новый~] (<alert>
      | проблемы)
    | что (не так | (случилось | произошло) @ended)`,
    acknowledge: `((подтвер{ди,дите,ждаю} | квитир{уй,ую} | заглуши{,те} @sounds) @direct | подтвердить | квитировать
      | прин{ял,яла,ять} | вижу)
      [все | эту | это] <alert>
    | @direct @sounds {заглуши,выключи,отключи}{,те} (тревогу | сигнал | сигнализацию) [<for>]
    | <alert> принят{,а,о,ы} | принято | квитирую`,
  },
}
