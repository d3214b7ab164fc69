import type { ToolServices } from '../../tools/services.ts'
import type { ToolsMadeBy, Toolset } from '../toolset.ts'
import { SENTENCES } from './sentences.ts'
import { clearLocks, handBack, tellRelease } from './skills.ts'
import { clearLock, resumeRules } from './tools.ts'

const tools = { resumeRules, clearLock }

declare module '../../tools/toolbox.ts' {
  interface Tools extends ToolsMadeBy<typeof tools> {}
}

declare module '../../grammar/intent.ts' {
  interface Intents {
    /** `among` means that no output was named, so the order applies to those that are paused. */
    resume: { readonly outputs: readonly string[]; readonly among?: 'all' | 'unnamed' }
    unlock: { readonly outputs: readonly string[] }
  }
}

/** Lets an output run again, by ending its pause or its lock. */
export const releases: Toolset<ToolServices> = {
  names: ['resume_rules', 'clear_lock'],
  tools,
  sentences: SENTENCES,
  orders: {
    resume: {
      meaning(outputs, marks, { outputs: { ids } }) {
        if (outputs.length > 0 && !marks.includes('everything')) return { kind: 'resume', outputs }
        return ids.length > 0
          ? { kind: 'resume', outputs: ids, among: outputs.length > 0 ? 'all' : 'unnamed' }
          : undefined
      },
    },
    unlock: {
      meaning: (outputs, marks) =>
        outputs.length > 0 && !marks.includes('everything') ? { kind: 'unlock', outputs } : undefined,
    },
  },
  skills: {
    resume: { tool: 'resume_rules', answer: handBack, asksItself: true },
    unlock: { tool: 'clear_lock', answer: clearLocks, asksItself: true },
  },
  told: { resumeRules: tellRelease('resume'), clearLock: tellRelease('unlock') },
}
