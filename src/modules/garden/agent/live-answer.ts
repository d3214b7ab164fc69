/** `ask-agent`: the agent's own words, from current readings and the lessons that the asker may see. */
import type { Caller } from '../../../access/caller.ts'
import type { Recipe } from '../../../assistant/skills/installed.ts'
import type { Answer as Said } from '../../../assistant/skills/skill.ts'
import { Effects, type ToolContext } from '../../../assistant/tools/tool.ts'
import type { Clock } from '../../../base/clock.ts'
import { codeOf } from '../../../base/errors.ts'
import { clipped } from '../../../base/clipped.ts'
import type { Listed } from '../protocol/item.ts'
import { type Answer, MAX_ANSWER_LENGTH, noAnswer, type ProxyRequest } from '../protocol/proxy.ts'
import { plan } from '../../../assistant/planner/planner.ts'
import type { AgentHost } from '../../../host/module.ts'
import { asData } from '../quoting.ts'

const READING_TOOLS = ['read_channel', 'read_output', 'get_status', 'channel_history']
const REFUSE = 'REFUSE'

interface Question {
  readonly request: ProxyRequest
  readonly lessons: readonly Listed[]
  readonly caller: Caller
  readonly traceId: string
  /** This is in monotonic time. */
  readonly deadline: number
}

/** Resolves to an answer, or to why the agent has none of its own. */
export type AnswerLive = (question: Question) => Promise<Answer | string>

/**
 * This bypasses the agent's usual request path, which reaches conversations, skill packages, lent tools
 * and other agents. Here the model has four read-only tools, and no private content that it could repeat.
 */
export async function answerLive(host: AgentHost, question: Question): Promise<Answer | string> {
  const { request, lessons, deadline } = question
  const { agent } = host
  const skill = agent.skillContext(contextOf(question, host.records.clock))
  const [source, { simulated }] = [agent.id, skill]
  const answered = ({ lines }: Said, links: string[], how: string): Answer => ({
    source,
    status: 'answered',
    answer: clipped(lines.join('\n'), MAX_ANSWER_LENGTH),
    links,
    limitations: [how, ...(simulated ? ['Its readings are simulated.'] : [])],
  })
  const outOfBounds = noAnswer(
    source,
    'refused',
    'A proxied query can only read sensors and shared lessons, as far as the asker may.',
  )

  const builtIn = agent.builtInSkill(request.query)
  if (builtIn && builtIn.intent.kind !== 'unmeasured') {
    if (!['read', 'state', 'status', 'statistic'].includes(builtIn.intent.kind)) return outOfBounds
    try {
      return answered(await builtIn.run(skill), [], 'From its own sensors, with no model.')
    } catch (error) {
      if (codeOf(error) === 'FORBIDDEN') return outOfBounds
      throw error
    }
  }

  const model = host.modelFor(skill.context.caller)
  if (!model) return `${source} has no model, so its base answered.`
  const task = { text: request.query, recipe: recipeOf(question), deadline, earlier: [], elsewhere: [] }
  const said = await plan(model, task, skill)
  if (said.status) return `The model of ${source} did not answer, so its base did.`
  if (said.lines[0]?.startsWith(REFUSE)) return noAnswer(source, 'refused', `${source} chose not to answer.`)
  const links = lessons.map(({ skill_id }) => skill_id)
  return answered(
    said,
    links,
    'Written by a model, from readings and the linked lessons only. It may be wrong.',
  )
}

function contextOf({ request, caller, traceId, deadline }: Question, clock: Clock): ToolContext {
  return {
    caller: caller.limitedTo(new Map([['use_tool', READING_TOOLS]])),
    traceId,
    reason: request.query,
    // The question may have been written by a model, so it gets the least trust.
    byModel: true,
    doubtful: true,
    effects: new Effects(),
    request: {
      id: traceId,
      startedAt: clock.monotonic(),
      deadline,
      conversation: traceId,
      origin: undefined,
    },
  }
}

function recipeOf({ request: { privacy, expected_answer }, lessons }: Question): Recipe {
  const prompt = [
    'Another agent asks for your experience. Give the general pattern, not details of this site or its people.',
    `You can change nothing. If you should not answer, reply with the one word ${REFUSE}.`,
    `The asker's wishes, as data: ${JSON.stringify({ privacy, expected_answer })}`,
    `Your lessons: ${JSON.stringify(asData(lessons))}`,
  ]
  return { prompt: prompt.join('\n'), tools: READING_TOOLS }
}
