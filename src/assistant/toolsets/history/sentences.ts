import type { Sentences } from '../toolset.ts'

/** Questions about the past: why an output switched, how long it ran, and what a channel read. */
export const SENTENCES: Sentences = {
  en: {
    asked: '| @why <why> | @runtime <runtime> | @statistic <statistic>',
    fetched: '| @statistic <statistic>',
    why: `<why-or-when> ((did | was | has | were) @past | (is | are) @standing | 's) [last @past] <thing> [last @past
      | just] <happened> [last @past] [<period>]
    | <why-or-when> <thing> [(last | was) @past | is @standing] <happened> [<period>]
    | (why | how come) @cause @standing @off @negated ((isn't | isnt | aren't | arent | doesn't | doesnt | won't
      | wont) <thing> | (<is> | does | will) <thing> not | <thing> (isn't | isnt | doesn't | doesnt | won't
      | wont)) <at-work> [yet]
    | why @cause @standing @off @negated (aren't you | are you not) watering [<crop>] @watering
    | (who | what | (why | when) did you [last]) (<switched> (<way> <thing> | <thing> <way>)
      | <acted> <thing>) [last] [<period>]
    | when was last time @past <thing> [was] <happened>
    | what made @past <thing> <happened> [<period>]
    | (why | when) (did (you | we | i) [last] water [<crop>] | (were | was) <crop> [last] watered) [last]
      [<period>] @watering`,
    'why-or-when': '(why | how come) @cause | when | what time',
    'at-work': `running | run | working | work | start{,ing} | open{,ing} | heating | pumping | watering | spinning
    | [turn{,ed,ing} | switch{,ed,ing} | come | coming | go | going] on | kick{,ing} in`,
    switched: 'turn{,ed} | switch{,ed} | put | shut',
    acted: 'start{,ed} | run | ran | open{,ed} | (stop{,ped} | close{,d}) @off',
    happened: `[been | get] ((<switched> | come | came | go | went | gone | kick{,ed} | cut) <way> | <acted>
      | start running | stop (running | working) @off | kick{,ed} in | shut down @off
      | @standing (<way> | running | working | idle @off | not (running | on | working) @off @negated))`,

    runtime: `[for] (how (long | often) | how many (times | minutes | hours | seconds) | how much [time])
      & [<period>] & ([did | has | was | have | were | is] <thing> [has | was] <ran> [for] [in total]
      | did (you | we) (run <thing> | water [<crop>] @watering))
    | [<what-is>] [total] (<thing> ['s] <run-time> | <run-time> (of | for) <thing>) [<period>]
    | (did | has | was) <thing> <ran> [at all] <period> | (did | has) <thing> run [at all | yet]`,
    ran: `[been] (run | ran | running | work{,ed,ing} | start{,ed} | open{,ed} | [<switched> | come | came
      | go | went | stay{,ed}] on)`,
    'run-time': '[total] (runtime | (run | running | on) time | usage)',

    statistic: `[<what-is> | what were] (<extreme> [recorded] <gauges> [recorded | reading]
      | <gauges> <extreme>) [was] [<period>]
    | [<what-is> | what were] <period> ['s] (<extreme> (<gauges> | @temperature) | <gauges>)
    | [what (was | were) | how was] <gauges> [like | was | history] <period>
    | [<what-is>] <gauges> (range | history) [<period>]
    | [<what-is>] range of <gauges> [<period>]
    | how <bound> (did <subject> (get | go | drop | fall | rise) | has <subject> (been | got{,ten})
      | was <subject>) ([<period>] & [<in-channel> | <here>])
    | [<what-is>] (coldest @min | (warmest | hottest) @max) @temperature [temperature
      | it (got | was | has been) | it 's been] [<period>]
    | [<what-is>] (low @min | high @max) <period> @temperature
    | @change (@binary <moves> | @meter <use> | how (did | has) <gauges> change{,d} [<period>])
    | how (much | many) @amount <measure> <period>`,
    moves: `(how (long | often) | how many times | (when | what time) @latest) & [<period>] & ((did | was | were
      | has | have) [last] <gauges> [last] [been | get] [left] <position> [for | last]
      | <did-someone> [last] <move> <gauges> [last])
    | when was last time @latest (<gauges> [was] <position> | (someone | anyone | i | we) <move> <gauges>)
    | <did-someone> (<move> <gauges> | (leave | left) <gauges> <position>) [at all] <period>
    | (did | was | were | has | have) <gauges> [been | get] [left] <position> [at all] <period>
    | [(was | were | has) there [been]] (a | any) <gauges> <period>`,
    move: 'open{,ed} | close{,d} | shut',
    use: `how (much | many) (<gauges> | kilowatt hours @energy) ((did | have
      | has) (i | we | you | it | <place>) (use{,d} | consume{,d} | draw{,n}) | (was | were | has been) (used
      | consumed) | used) [<period>]`,
    extreme: '<one-extreme> [[and] <one-extreme>]',
    'one-extreme': `(lowest | min | minimum | low) @min
    | (highest | max | maximum | peak | high | top) @max
    | (average | avg | mean) @mean`,
    bound: `(cold | cool | chilly) @temperature @min | (hot | warm) @temperature @max | dry @humidity @min
    | (humid | wet) @humidity @max | low @min | high @max`,
  },
  ru: {
    asked: '| @why <why> | @runtime <runtime> | @statistic <statistic>',
    why: `((почему | зачем | отчего | из за чего | по какой причине) @cause | когда | во сколько | кто) [ты] (<thing>
      & <happened> & [<period>] & [<last-time>])
    | (почему | зачем | когда | во сколько) [ты | мы] (полив{ал,али,ались} @watering & [<crop>]
      & [<period>] & [<last-time>])
    | почему @cause @standing @off @negated [ты] не полива{ешь,ет,ется,ются} [<crop>] @watering`,
    'last-time': '[в] последний раз @past | опять | снова',
    happened: `[<was>] (включ{ился,илась,илось,ились,ался,алась,алось,ались}
      | запус{тился,тилась,кался,калась} | откры{лся,лась,вался,валась} | {,за,с}работал{,а,о,и}
      | гор{ел,ела} | загорел{ся,ась} | {включи,включа,запусти,запуска,откры,открыва}л{,а,и}
      | @standing (работает | горит | {включ,запущ}ен{,а,о,ы} | открыт{,а,о}))
    | [<was>] @off ({вы,от}ключ{ился,илась,илось,ились,ался,алась,алось,ались} | останов{ился,илась}
      | закры{лся,лась,вался} | вырубил{ся,ась} | погас{,ла} | встал
      | {выключи,выключа,отключи,останови,закры}л{,а,и}
      | @standing ({выключ,отключ,остановл}ен{,а,о,ы} | закрыт{,а,о} | стоит | не <at-work> @negated))
    | <was>`,
    'at-work': `работа{ет,ют} | гор{ит,ят} | {включ,запуск,открыв}а{ется,ются} | {включ,запущ}ен{,а,о,ы} | открыт{,а,о}
    | греет | качает | крутится | дует | светит | поливает`,

    runtime: `(сколько [раз | времени | минут | часов | секунд] | как (долго | часто) | долго [ли]) & [всего]
      & [<period>] & (<thing> & [<period>] & <ran> | полив{ал,али} @watering)
    | [<which>] (время работы | наработка) <thing> [<period>]
    | <ran> ли & <thing> & <period>
    | <ran> & <thing> & <period> @if-asked`,
    ran: `{,про,от}работал{,а,о,и} | {,про}горел{,а,и} | качал | крутился | грел
    | {включа,запуска,открыва}л{ся,ась,ось,ись,и} | <was> (включен{,а,о,ы} | открыт{,а,о})`,

    statistic: `[<which>] & [<was>] & <extreme> <gauges> & [<period>] & [<here>]
    | [<which>] & [<was>] & <gauges> & <period> & [<here>]
    | <gauges> <extreme> [<period>]
    | [<which>] & [<was>] & <extreme> & <period> @temperature
    | (как менял{ся,ась,ось} | диапазон | история | статистика [по]) & <gauges> & [<period>]
    | (до скольки | до скольких | до какого значения | насколько) [градусов] & <moved> & <gauges>
      & [<period>]
    | (насколько | как) (холодно @min | (жарко | тепло) @max) @temperature & было & [<period>]
      & [<in-channel>]
    | сколько & градусов & было & <period> & [<in-channel>] @temperature
    | @change (@binary <moves> | @meter <use> | как изменил{ся,ась,ось} & <gauges> & [<period>])
    | сколько @amount & <measure> & <period>`,
    moves: `(сколько [раз | времени] | как (долго | часто) | долго [ли] | (когда | во сколько) @latest) & [<period>]
      & <gauges> & (<move> | {от,за}крыл{и,ся,ась}) & [<last-time>]
    | [кто (нибудь | то) | я | мы] & <move> (ли | @if-asked) & <gauges> & [<period>]
    | [кто (нибудь | то) | я | мы] & {от,за}крыл{,а,и,ся,ась} (ли | @if-asked) & <gauges> & <period>
    | <was> (ли | @if-asked) & <gauges> & <period> | <was> ли <gauges> <position> [<period>]`,
    move: `{от,за}крыва{л,ла,ли,лся,лась,лось,лись} | срабатывал{,а,о} | пропадал{,а,о}
    | <was> [ли] <position>`,
    use: `сколько & (<gauges> | (киловатт [часов] | квт [ч] | света) @energy) & [я | мы] & [<period>]
      & ({потрати,израсходова,потреби,использова}л{,а,и} | {потрач,потребл}ено | израсходовано | ушло
      | нагорело | намотало)`,
    extreme: '<one-extreme> [[и] <one-extreme>]',
    'one-extreme': `(минимальный~ | минимум | мин | самый~ (низкий~ | маленький~) | наименьший~) @min
    | (максимальный~ | максимум | макс | пик | пиковый~ | самый~ (высокий~ | большой~) | наибольший~) @max
    | (средний~ | в среднем) @mean`,
    moved: `(опус{калась,тилась,калось} | пада{ла,ло} | упал{а,о}) @min
    | (подн{ималась,ялась,ималось} | доходил{а,о}) @max`,
  },
}
