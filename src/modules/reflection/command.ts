import { percent, type Reflection, REPORT_DAYS } from './report.ts'
import { parse } from '../../cli/arguments.ts'
import { remote, REMOTE_OPTIONS } from '../../cli/client.ts'
import { table } from '../../cli/terminal.ts'

export async function main(args: string[]): Promise<number> {
  const { call, show } = remote(parse(args, REMOTE_OPTIONS, 0).values)
  return show(await call<Reflection>('POST', '/api/reflection'), describe)
}

function describe(reflection: Reflection): string {
  const { skills, peers, findings, lessons } = reflection
  return [
    overview(reflection),
    tableOf(
      ['skill', 'runs', 'failed', 'excused', 'good', 'bad'],
      skills.map(it => [it.name, it.runs, it.failed, it.excused, it.good, it.bad]),
    ),
    tableOf(
      ['peer', 'online', 'answers', 'bad', 'success', 'ms', 'wins'],
      peers.map(({ id, online, answers, bad, successRate, latencyMs, wins }) => [
        id,
        online ? 'yes' : 'no',
        answers,
        bad,
        successRate === null ? '-' : percent(successRate),
        latencyMs ?? '-',
        wins,
      ]),
    ),
    findings.map(({ text, fix }) => `- ${text}\n  ${fix}`).join('\n') || 'Nothing needs your attention.',
    lessons.map(({ id, title, visibility }) => `Lesson ${id} (${visibility}): ${title}`).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n')
}

function overview({ answers, tokens, simulated }: Reflection): string {
  const { total, by, hitRate, failures } = answers
  const notOk = Object.entries(failures).map(([outcome, count]) => `${outcome} ${count}`)
  const saved =
    tokens.saved === null
      ? 'no estimate of savings, since no model has answered'
      : `about ${tokens.saved} saved, at the model's mean of ${tokens.perRequest} for each answer from a skill`
  return table([
    ['Period', `today and the ${REPORT_DAYS} days before${simulated ? ' (simulated)' : ''}`],
    ['Requests', `${total}: skills ${by.skill}, model ${by.model}, peers ${by.peer}, nobody ${by.nobody}`],
    ['Hit rate', hitRate === null ? '-' : percent(hitRate)],
    ['Failures', notOk.join(', ') || 'none'],
    ['Feedback', `good ${answers.good}, bad ${answers.bad}`],
    ['Tokens', `${tokens.spent} spent; ${saved}`],
  ])
}

function tableOf(head: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  return rows.length > 0 ? table([head, ...rows.map(row => row.map(String))]) : ''
}
