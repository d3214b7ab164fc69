import { QUALIFIERS } from '../../grammar/change.ts'
import type { ToolServices } from '../../tools/services.ts'
import type { ToolsMadeBy, Toolset } from '../toolset.ts'
import { readingIn, stateIn, switchIn } from './meaning.ts'
import { readChannels, readStates, tellUnmeasured } from './readings.ts'
import { SENTENCES } from './sentences.ts'
import { askWhich, examples, switchOutputs, tellStatus } from './skills.ts'
import { getStatus, readChannel, readOutput, setOutput } from './tools.ts'

const tools = { readChannel, readOutput, getStatus, setOutput }

declare module '../../tools/toolbox.ts' {
  interface Tools extends ToolsMadeBy<typeof tools> {}
}

/** Reads sensors, and reads and switches outputs. */
export const devices: Toolset<ToolServices> = {
  names: ['read_channel', 'read_output', 'get_status', 'set_output'],
  tools,
  sentences: SENTENCES,
  questions: {
    read: readingIn,
    state: stateIn,
    // `status` and `help` describe only the present, so a past tense is not understood.
    status: marks => (marks.includes('past') ? undefined : { kind: 'status' }),
    help: marks => (marks.includes('past') ? undefined : { kind: 'help' }),
  },
  orders: { switch: { takes: QUALIFIERS, meaning: switchIn } },
  skills: {
    switch: { tool: 'set_output', answer: switchOutputs, asksItself: true },
    ambiguous: { tool: 'set_output', answer: askWhich, asksItself: true },
    read: { tool: 'read_channel', answer: readChannels },
    unmeasured: { tool: 'read_channel', answer: tellUnmeasured },
    state: { tool: 'read_output', answer: readStates },
    status: { tool: 'get_status', answer: tellStatus },
    help: { tool: 'get_status', answer: (_, { profile, voice }) => ({ lines: [examples(profile, voice)] }) },
  },
}
