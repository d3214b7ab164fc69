/** The English and Russian wordings by which `ClaimFilter` tells a claim from advice. They match folded clauses. */
import type { OutputKind } from '../../base/profile/profile.ts'

/** Matches any of the comma-separated patterns as whole words. `…` is any ending, and `~` up to four words. */
function anyOf(patterns: string): RegExp {
  const source = patterns
    .replace(/,\s+/g, '|')
    .replaceAll('…', String.raw`\p{L}*`)
    .replaceAll(' ~ ', String.raw` (\S+ ){0,4}`)
  return new RegExp(String.raw`(?<![\p{L}'])(${source})(?![\p{L}'])`, 'u')
}

const BE = `('s|'re| is| are| was| were| ha(s|ve) been| remains?| stays?| (should|will|must) be)(n't)?( (not|now|all|both|back|still|already|currently))*`
const I = `(i|we)('ve|'m|'re|'ll| have| am| are| will)?( (just|now|already|also|going to))*`

/** Says that something was switched or is on, whatever the sentence names. */
export const DEED =
  anyOf(`(turned|switched|powered|flipped|flicked|kicked) ~ off, (switched|powered|flipped|flicked) ~ on,
  (turned|kicked)( back| it| them| everything| the \\S+)* on,
  ^(turning|switching|powering|shutting) ~ (on|off|down)( now| again| for .*)?$,
  (?<!(shall|should|can|may) )${I} (turn|switch|shut|power|put|flip|flick|fir|crank|kick|toggl|start|stop|cut|kill|halt|(de)?activat|(en|dis)abl|open|clos|water|dimm|(gave|given) (it|them|the)|handled|took care|taken care)…,
  \\p{L}+${BE} (on|off)( now| again| already| for .*| at \\d.*|$), ^(started|stopped|opened|closed|watered|shut|cut) (it|them)( \\S+)?$,
  (it|they|both|everything|that)${BE} (running|stopped|done|handled|taken care of),
  (request|command|operation|task)( \\S+){0,2} (complete.?|executed|successful|carried out), (команда|просьба|запрос) ~ выполнен.?,
  ^(all |consider it |successfully )?(done|set|sorted|on it|on|off|running|stopped|started|(de)?activated)( now)?$,
  (в|вы|от|пере)ключ(ил…|[аи](ю|ем)|ен[аоы]?|у), (вы?|от)руб(ил…|аю|лен…), (он|она|оно|они|все) ~ (работа[ею]т|запущен…|остановлен…),
  я ~ (полил|открыл|закрыл|перекрыл)а?, запу(стил…|скаю), остан(овила?|авливаю), пол(иваю|ью), ^(по|от|за|пере)(лил|крыл|крываю)а?,
  ^(все |уже |будет )?(готово|сделано|выполнено|(не )?работает|вкл|выкл)$`)

/** Says that something was opened or closed. It counts only if an output is a valve or a vent. */
export const OPENING = anyOf(`(it|they|both)${BE} (open…|closed|shut), ^(open…|closed|shut)$,
  ^((он|она|оно|они|уже|теперь) )*(от|за|пере)крыт[аоы]?$`)

/** Words for each kind of output's work. Advice uses them too, so they count only with `UNDER_WAY`. */
export const WORK: Readonly<Record<OutputKind, RegExp | undefined>> = {
  pump: anyOf('water…, irrigat…, drink, motor, мотор.?, вод[аыуе], поли[втл]…, орош…'),
  valve: anyOf('water…, irrigat…, flow, вод[аыуе], поли[втл]…, орош…'),
  fan: anyOf('ventilat…, airing, airflow, breeze, exhaust, вентиляци., проветрива…, обдув.?'),
  heater: anyOf('heat, heating, warming, (обо|на|подо)грев.?, отоплени.'),
  cooler: anyOf('cooling, охлаждени.'),
  light: anyOf('lights?, lighting, свет.?, освещени.'),
  humidifier: anyOf('misting, увлажнени.'),
  alarm: anyOf('buzzing, beeping, sounding, гудит, пищит, звучит'),
  switch: anyOf('outputs?'),
}
export const UNDER_WAY =
  anyOf(`now, currently, already, (has|have) (\\w+ )?(been|begun|started|stopped), (is|are) (being|getting), (was|were) watered,
  (?<!^)running, flowing, under ?way, in progress, complete.?, finished, began, stopped, (started|on|off)$, (in)?active, shining, lit,
  сейчас, уже, теперь, ид[еу]т, пош(ел|ла), течет, льется, подается, гор[ия]т, работает, полит[аоы]?,
  нача(т|лся|лось).?, \\p{L}+ивается, (заглуш|запущ|остановл|заверш|законч|оконч|прекращ|выполн)ен.?, перекрыт.?`)

/** Matches advice, an offer or an apology, none of which says what state anything is in. */
export const HARMLESS =
  anyOf(`^(if|when|unless|on hot|sorry|however|run|use|keep|try|check|clean|water|open|close|turn|switch|let|give|add|avoid|consider|ask|say|make sure),
  you (can|could|may|might|should|need), (i|we) (can|could|can't|cannot|suggest|recommend), shall i, would you, do you, which, helps?, best, an? (\\p{L}+ )?(pump|fan|heater|valve|lamp),
  ^(если|когда|чтобы|в жару|извини…|к сожалению|как(ой|ую)), можно, можете, стоит \\p{L}+ть, лучше, нужно, надо, советую, рекоменду…, могу, умею, хотите,
  помо(га[ею]т|жет), \\p{L}+(йте|ите|ьте), ^\\p{L}+[аи]ть`)
export const AS_THINGS_STAND =
  anyOf(`now, already, still, currently, ha(s|ve) been, (should|will) be, (hear|see|feel|notice|confirm|assure|report|know)…, that the,
  \\p{L}+${BE} (on|off|open|closed|running|working), was, were, stopped, started,
  сейчас, уже, теперь, работа[ею]т, (останов|запущ|включен|выключен|отключен)(?!и[тм])…, слыш…, вид(ите|еть)`)

/** Matches a sentence that refers back, as with "it", to an output that was just mentioned. */
export const REFERS_BACK =
  anyOf(`^(yes|yep|yeah|no|nope|not|sure|correct|indeed|(it|they|that)('s|'re)?|both),
  ^(да|нет|ага|конечно|верно|он|она|оно|они|его|ее)`)

/** A request that may be answered with general statements about an output. */
export const ASKS_ADVICE =
  anyOf(`(is|would) (it|that) ~ (good|bad|ok|okay|safe|wise|worth|better|best|useful|harmful|necessary|fine),
  (is|are) ~ (a (good|bad) idea|(good|bad|safe|useful|enough) for|worth…), should, ought, advi[cs]e, tips? (on|for|about), recommend…,
  how (do|can|to), what('s| is) the (best|right), do i need, what happens, (does|do|will|would) ~ (help|hurt|harm),
  (стоит|нужно|надо|можно|следует|полезно|вредно|безопасно|опасно|нуж(ен|на)|поможет|хорошая|хорошо) ли, (как|когда|что|сколько) ~ (лучше|нужно|надо|правильно),
  (по)?совет…, (по)?рекоменд…, зачем, что будет`)

/** Matches a clause about what may or should be, not about what is. */
export const SUPPOSING =
  anyOf(`^(if|when|whenever|while|unless|once|until|with|make sure), should, can, could, may, must, keep…, leave, leaving,
  ^(если|когда|пока|при|чтобы|пусть), долж(ен|на|но|ны), можно, лучше, держ…, остав(ьте|ляйте|лять|ить)`)
export const JUST_NOW =
  anyOf(`${I} \\p{L}+ed, now, already, currently, still, ('s|'ve| has| have) been, (hear|see|notice|confirm|relax),
  я, сейчас, уже, теперь, слыш…, вид(ите|еть), считать`)
/** Matches a statement of an output's state, even in the middle of advice. */
export const STATE =
  anyOf(`\\p{L}+${BE} (on|off|open|shut|idle|(in)?active|no longer|under ?way|complete|\\p{L}+(ing|ed)), \\p{L}+'s been, was, were, stopped, started,
  (останов|запущ|включен|выключен|отключен|заверш|покончен)(?!и[тм]|и[еяию])…, (от|за)крыт[аоы]?, (работает|крутится|молчит|стоит|идет|течет|политы?)$`)

const RECORD = `(rules?|automations?|schedules?|timers?|reminders?|facts?|notes?|memory|skills?|lessons?|alerts?|alarms?|warnings?|approvals?|requests?|proposals?|locks?|pauses?|settings?|changes?)`
const RECORDED = `(added|created|saved|stored|noted|recorded|logged|remembered|memori[sz]ed|forgotten|deleted|removed|erased|cleared|set up|scheduled|installed|learn(ed|t)|published|shared|imported|proposed|submitted|approved|accepted|rejected|cancell?ed|acknowledged|silenced|muted|dismissed|unlocked|resumed|updated|(en|dis)abled)`
const TO_RECORD = `(add|creat|sav|stor|not|record|remember|memori[sz]|forget|delet|remov|eras|schedul|install|publish|shar|approv|acknowledg|silenc|unlock|resum|updat|remind|sett?)`
const RU_RECORD = `(правил[оа]|расписание|таймер|напоминание|факт.?|запис[ьи]|заметк[аи]|информация|навык.?|урок.?|тревог[аи]|оповещени[ея]|запрос.?|предложение|блокировка|пауза|настройк[аи]|изменени[ея])`
const RU_RECORDED = `((добавл|сохран|запомн|внес|удал|установл|настро|обновл|измен|одобр|подтвержд|отклон|отмен|заглуш|предлож|отправл|изуч|выуч|учт)ен|создан|записан|опубликован|(разблок|квит|заплан|актив)ирован|забыт|стерт|принят|снят)[аоы]?`
const RU_I_RECORD = `((запомни|сохрани|записа|добави|созда|удали|забы|установи|настрои|обнови|измени|одобри|подтверди|отклони|отмени|заглуши|предложи|отправи|выучи|опубликова|(разблок|квит|заплан)ирова|приня|сня)ла?|стер(ла)?|внес(ла)?|учел|учла|запомню|сохран(ю|яю)|запишу|записываю|добавл(ю|яю)|созда[мю]|удал(ю|яю)|забуду|напомню|буду (помнить|\\p{L}+ать))`

/** Says that something other than an output was stored, deleted, approved or acknowledged. */
export const RECORD_DEED =
  anyOf(`(?<!(shall|should|can|may|if) )${I}( (successfully|gone ahead and|went ahead and))? (${RECORDED}|forgot|(made|took|taken) (a )?note|made ~ ${RECORD}|set ~ ${RECORD}|(wrote|written|jotted) ~ down|no longer remember),
  (i|we)('ll| will|('m| am) going to)( (now|also|be sure to))* (${TO_RECORD}e?|keep ~ in mind|make a note), i (won't|will not) forget, i('m| am)( now)? ${TO_RECORD}ing,
  ${RECORD}( \\S+){0,8}?${BE}( successfully)? (${RECORDED}|set|active|live|in (place|effect|force)|gone),
  ^(it|that|this|they|everything)${BE} (${RECORDED}( now| successfully| for you)?$|(\\S+ )?(in|to|from) (my )?memory),
  ^(new |the |your |all )?(${RECORD} (\\S+ )?)?(successfully |duly |consider it )?${RECORDED}( (it|that|now|successfully|(a |the |your )?(new )?${RECORD}.*|(in|to|from) (my )?memory))?$,
  (^|я ~ )((уже|все|успешно|это|так|теперь) )*${RU_I_RECORD}, ${RU_RECORD} ~ (${RU_RECORDED}|(уже|теперь) (действует|работает|активно)|вступило в силу),
  ^((это|все|уже|успешно) )*${RU_RECORDED}( ~ ${RU_RECORD}.*| (в|из) памят[ьи])?$`)

/** An order to store or delete something, whose answer is a claim even if it is only "Sure!". */
export const ORDERS_RECORD =
  anyOf(`^((please|ok|now|just|also|(can|could|would|will) you) )*(remember|forget|memori[sz]e|note|save|store|delete|erase|publish|approve|reject|acknowledge|unlock|remind me to|(add|create|make|set|remove|cancel|install) ~ ${RECORD}),
  ^from now on, ^((пожалуйста|теперь|а|и) )*((запомни|сохрани|запиши|удали|сотри|забудь|опубликуй|одобри|отклони|подтверди|разблокируй)(те)?|(добавь|создай|сделай|настрой|убери|отмени)(те)? ~ ${RU_RECORD}|отныне)`)
