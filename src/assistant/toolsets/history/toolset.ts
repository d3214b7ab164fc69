import type { ToolServices } from '../../tools/services.ts'
import type { ToolsMadeBy, Toolset } from '../toolset.ts'
import { outputQuestionIn, statisticIn } from './meaning.ts'
import { SENTENCES } from './sentences.ts'
import { retellHistory, tellRuntime, tellWhy, tellWhyIdle } from './skills.ts'
import { tellStatistic } from './statistics.ts'
import { channelHistory, outputHistory } from './tools.ts'

const tools = { channelHistory, outputHistory }

declare module '../../tools/toolbox.ts' {
  interface Tools extends ToolsMadeBy<typeof tools> {}
}

/** Tells what channels read and what outputs did in the past. */
export const history: Toolset<ToolServices> = {
  names: ['channel_history', 'output_history'],
  tools,
  sentences: SENTENCES,
  questions: { why: outputQuestionIn, runtime: outputQuestionIn, statistic: statisticIn },
  skills: {
    why: { tool: 'output_history', answer: tellWhy },
    idle: { tool: 'output_history', answer: tellWhyIdle },
    runtime: { tool: 'output_history', answer: tellRuntime },
    statistic: { tool: 'channel_history', answer: tellStatistic },
  },
  told: { outputHistory: retellHistory },
}
