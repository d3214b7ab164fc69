import type { ToolsMadeBy, Toolset } from '../../assistant/toolsets/toolset.ts'
import type { Facts } from './facts.ts'
import { declaration } from './meaning.ts'
import { forgetFact, forgottenText, keepFact, recalledText, tellFacts } from './skills.ts'
import { texts } from './texts.ts'
import { forget, recall, remember } from './tools.ts'

const tools = { remember, recall, forget }

declare module '../../assistant/tools/toolbox.ts' {
  interface Tools extends ToolsMadeBy<typeof tools> {}
}

/** Keeps, finds and deletes facts. */
export const memoryTools: Toolset<Facts> = {
  ...declaration,
  tools,
  skills: {
    remember: { tool: 'remember', answer: keepFact },
    recall: { tool: 'recall', answer: tellFacts },
    forget: { tool: 'forget', answer: forgetFact },
  },
  told: {
    remember: ({ result }, { voice }) => [voice.say(texts.remembered({ fact: result.remembered }))],
    forget: ({ result }, { voice }) => forgottenText(result, voice),
  },
  // The found facts are listed, since "I have noted that…" may be a true recall and not a false claim.
  recited: { recall: ({ result }, { voice }) => recalledText(result, voice) },
}
