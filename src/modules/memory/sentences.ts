import type { Sentences } from '../../assistant/toolsets/toolset.ts'

/** The openings and closings of sentences about memory. The rest of such a sentence is free text. */
export const SENTENCES: Sentences = {
  shared: {
    note: '<lead>* <note-opening>',
    'note-end': '((<note-closing> | @obsolete <obsolete>) [<please>] [<thanks>] | , (<please> | <thanks>)) $',
  },
  en: {
    'note-opening': `[<request>] (@remember <remember> | @forget <forget> | @forget @if-closed <erase>)
    | @recall <recall> | @remember @if-closed`,
    'note-closing': `@remember , [<request>] (remember | note) (that | this | it)
    | @forget ((from | out of) [your] (memory | notes | records) | note | entry)
    | @forget [any more | anymore] , [<request>] (<erase> | forget) (it | that | this)
    | @remember , [<request>] (keep that in mind | (write | note | jot) (that | this | it) down
      | make a note [of (that | this | it)] | (don't | dont) forget [that] | remember)`,
    // These closings may end an order to forget, but they do not turn "remove the pump" into one.
    obsolete: `any more | anymore | , (it | that) <is> (no longer (true | relevant | needed) | out of date
      | outdated
      | wrong | not (true | relevant | needed) [any more | anymore])`,
    erase: `delete | remove | erase | wipe | clear | drop | scrap | get rid of | discard | purge | scratch
    | strike | trash | bin | ditch | throw (away | out) | cross out | take out`,
    remember: `((remember | memori{s,z}e | note [down] | (write | jot) down | (keep | bear) in mind | (make
      | take | save | add) [a] note) [<please>] [that | (this | following) (: | ,) | :])
    | (don't | dont | do not) forget (that | :) | [[a] note | just] for (record | future reference) [:]
    | note for (later | future | yourself) [:]
    | (fyi | note to self) [:]
    | (save | store | add | put | commit | record | log | write) [this | that | fact] ((to
      | in) [your] (memory | notes) [: | that] | [down] :)
    | (save | store | record | log) (that | fact that) | (take | make) [a] note of [this :]
    | (make | take | leave) [a] [mental | quick | little] note [that | : | saying]
    | (put | get | take) (this | that) down [:] | (write | jot | note) (this | that) down [:]
    | (new | quick) note [:] | [here 's | here is] (something | one thing | a fact) (to
      | for you to) (remember | note) [:] | (memo | memory | fact) : | just so you know [:]
    | for your (information | records | notes) [:] | (keep | make) a (note | record) (that | of | :)
    | (save | store | keep | hold on to) this (fact | note | info{,rmation} | for later) [:]
    | <wish> <you> to know [that] | file (this | that) away [:]
    | (add | put) (to | in) [your] (memory | notes)`,
    forget: `forget [that | :]
    | forget [that] (note~ | fact | thing | bit | part | stuff | info{,rmation}) (about | that | on)
    | stop remembering [that] | forget [everything | all | what i (said | told you) | what you know] about
    | <erase> [your | that] [old | saved | stored] (note~ | fact~ | memory | entry | record | info{,rmation}
      | thing
      | bit | stuff | (everything | anything | whatever) [you (know | have | remember) | i (said
      | told you)] | what i (said | told you) | what you (know | remember)) (about | on | regarding | that
      | saying | :)
    | <erase> from [your] (memory | notes) [that | :]
    | (no need to | (you | u) (don't | dont | do not | no longer) (need | have) to) remember [that | about]
    | unremember`,
    'i-said': 'i (said | told <you> | mentioned)',
    kept: '(saved | stored | noted [down] | written down | on file) [<in-memory>] | <in-memory>',
    'in-memory': 'in [your] (memory | notes)',
    'what-is-kept': `what [do | can] <you> (remember | recall | know) | what (<is> | have <you> [got]
      | do <you> have | (you've | <you> have) [got]) <kept> | what (do <you> have | have <you> got)
    | what (did | have) (<you> | we | i) (save{,d} | store{,d} | note{,d} [down] | (write | written) down
      | record{,ed} | memori{s,z}e{,d} | remembered | say | said | mention{,ed})
    | what (you've | <you> have) (remembered | memori{s,z}ed)
    | what ((did | have) i | i [have] | i've) (tell | told | ask{,ed} | want) <you> [to (remember
      | note [down] | save
      | write down | keep in mind)]
    | what [was it] <i-said> | what (was | is | 's) [that] (note | thing [<i-said>])
    | (did | have) i ((tell | told) <you> | say | mention{,ed}) [anything | something]
    | [<is> there | do <you> have | [[have] <you>] got | <you> have | have <you>] (anything | something
      | any notes
      | a note) [<kept>]
    | what (notes | facts) (do <you> have | have <you> [got] | <is> there) [<kept>] | what do [your] notes say
    | everything <you> (remember | know) | [all] [your] [saved | stored] (note{,s} | memories | facts)
    | (everything | all) (i've | i have | i) (told <you> | asked <you> to remember)`,
    recall: `[<ask> [back | out]] <what-is-kept> [so far | earlier | before | again] (about | on | regarding
      | concerning | re | for | $)
    | (do <you> (remember | recall) | [<request>] recall) [anything | what i (said | told you)] [about]
    | [<request>] remind me (about | of)
    | [<request>] remind me (what i (said | told you) about | what | where | which | who)
    | [<request>] (check | search | look (in | through) | go through | dig through) [your] (memory | notes
      | records) (for | about | on | : | $)
    | [<request>] (look up | find) (in [your] (memory | notes) | [your] note~ (about | on | for))
    | do <you> (still | happen to) (remember | recall)
    | (where | when | what | which) did i (say | tell you)
    | (did | have) i (tell you | told you | say | mention{,ed}) !!(where | when | what | which | who | how)
    | [<request>] remind me !!(when (i | we) (last | sowed | planted | repotted | changed | bought | fed)
      | how (much | many))`,

    /** Words that point at nothing in particular. "Forget it" deletes nothing. */
    vague: `it | that | this | these | those | them | everything | all | anything | about | me | i | you
    | what | said | asked | the | a | just | whole | last | thing~ | one | then | now | mentioned | ever
    | for | of | note~ | fact~ | your | my | <please> | <thanks>`,
    reminder: '[not] to | when | how | if | me | <turn> [<word> [<word>]] <way>',
    proviso: 'but | except | if | unless | later | tomorrow',
    'further-order': `(, | and | then) [then] [<request>] (<turn> [<word> [<word>]] <way>
      | (start | stop | open | close | run | water) the)`,
  },
  ru: {
    'note-opening': `@remember <remember> | @forget <forget> | @recall <recall>
    | @if-closed (@remember | @forget ([заметк{у,и} | запись] <about> | <erase>))`,
    'note-closing': `@remember , ({запомни,запиши,учти}{,те} [это | себе] | име{й,йте} в виду)
    | @forget ((можешь | можно) забыть | забудь{,те} | [удали | сотри | убери] из (памяти | заметок
      | записей) | удали | сотри | вычеркни
      | (можешь | можно) [больше] не помнить [<erase> [это]])`,
    // These closings may end an order to forget, but they do not turn "убери насос" into one.
    obsolete: ', [это] [уже | больше] (не (актуально | нужно | так) | неактуально | устарело)',
    erase: `{удали,сотри,убери,вычеркни,выкинь,выброси,очисти,снеси,стирай,удаляй}{,те}
    | [<request>] (удалить | стереть | убрать)`,
    remember: `({запомни,запиши,учти}{,те} | [<request>] (запомнить | записать) | име{й,йте} в виду | (сделай
      | добавь | сохрани) заметку | возьми на заметку | (сохрани | занеси | добавь | запиши
      | внеси) [себе] в (памят{ь,и} | заметк{и,ах}) | зафиксируй | отметь | пометь) [себе
      | на будущее] [<please>] [что | : | (это | следующее) :]
    | (не забудь{,те} | не забывай{,те} | помни{,те} | сохрани{,те}) (что | :) | заметка :
    | {запоминай,записывай,заметь,черкни}{,те} [себе] [что | :]
    | (создай | оставь | запиши | новая) заметк{у,а} [что | :]
    | (на заметку | для (памяти | справки | истории) | на будущее | к сведению | чтоб{,ы} ты знал) [что | :]
    | (держи | отложи) в (памяти | голове | уме) [что | :] | прими{,те} к сведению [что | :]
    | сделай{,те} (пометку | запись) [что | :] | сохрани{,те} [себе] (информацию | факт | это) [что | :]
    | заруби{,те} [себе] на носу [что | :] | [я] хочу чтоб{,ы} ты запомнил{,а} [что | :]
    | сохрани{,те} себе (что | :)`,
    forget: `({,по}забудь{,те} | [<request> | можно] забыть) [<please>] [[все] [<what> я [тебе] (говорил{,а}
      | сказал{,а} | рассказывал{,а}) | заметку | запись | информацию] <about> [[том] что] | [о том] что
      | :]
    | <erase> (из (памяти | заметок | записей | головы) [[все | заметку | запись
      | информацию] <about> [[том] что] | что] | [эту | ту | старую] (заметк{у,и} | запис{ь,и} | пометку
      | факт | информацию | инфу | данные | все [что [ты] (знаешь | помнишь)]
      | что я [тебе] говорил{,а}) (<about> [[том] что] | что | :))
    | (больше не | можешь не) (помни | помнить) [<about> | что]`,
    recall: `[<ask> | напомни{,те} | вспомни{,те} | перечисли{,те}] (<what> [ты] (помнишь | знаешь
      | запомнил{,а} | записал{,а}) | <what> (записано | сохранено | [есть] в (памяти | заметках)
      | [тебе] известно) | (какие [есть] | есть [ли] [какие нибудь]) (заметки | записи) [есть]
      | <what> я [тебе] (говорил{,а} | рассказывал{,а} | писал{,а} | записывал{,а}) | <what> я ([тебя]
      & просил{,а}) запомнить | я [тебе] (что (то | нибудь) & говорил{,а}) | все <what> [ты] (помнишь
      | знаешь | запомнил{,а} | записал{,а}) | [все] [свои] [сохраненные] (заметки | записи | факты)
      | <what> было !!<about> | список (заметок | записей) | [есть [ли]] что (нибудь | то) [записано
      | сохранено | в (памяти | заметках)] | [ты] что (нибудь | то) (помнишь | знаешь | записывал{,а})
      | <what> [ты] [себе] (сохранил{,а} | записывал{,а} | запоминал{,а} | хранишь) | <what> (мы
      | я) (записал{,а,и} | записывали | сохранял{,а,и} | сказал{,а} | диктовал{,а})
      | <what> я [тебя] просил{,а} (записать | сохранить) | я [тебе] (говорил{,а}
      | рассказывал{,а})) (<about> | $)
    | ([ты] помнишь [ли] [ты] | вспомни{,те}) [что нибудь] [<about>]
    | напомни{,те} (<about> | <which> | где | как | куда | сколько | кто)
    | {поищи,найди,посмотри,глянь,проверь,поройся,покопайся}{,те} [у себя] в (памяти | заметках
      | записях) [<about>]
    | {найди,поищи}{,те} (заметк{у,и} | запис{ь,и}) [<about>]
    | [ты] (не | еще | случайно не) помни{шь,те} [<about>] | вы помните [<about>]
    | <may-you> вспомнить [<about>] | напомни{,те} когда (я | мы)
    | я [тебе] (говорил{,а} | рассказывал{,а}) !!(где | когда | <which> | куда)
    | <ask> (заметку | запись) <about>`,
    about: 'про | о | об | обо | насчет | по поводу | касательно',

    /** Words that point at nothing in particular. "Забудь об этом" deletes nothing. */
    vague: `это{,м,т} | то | том | все{,м} | его | ее | их | нем | ней | них | меня | мне | я | ты | что
    | сказал{,а} | говорил{,а} | просил{,а} | последний~ | пока | уже | тогда | ладно | вообще | просто
    | только | ка | <about> | <please> | <thanks>`,
    reminder: '[не] (<infinitive> | <go-ahead> | полить | поливать) | <start> | <stop> | <close>',
    proviso: 'но | кроме | если | потом | завтра | позже',
    'further-order': '(, | и | а) [потом | затем] (<start> | <stop> | <close> | откро{й,йте} | поле{й,йте})',
  },
}
