import * as v from 'valibot'
import { type Language, languageOf } from '../../base/language.ts'
import { defineTool, type Tool, type ToolContext } from '../../assistant/tools/tool.ts'
import { formSchema, ruleOf } from './form.ts'
import type { ProposedRules } from './proposed-rules.ts'
import type { RuledProfile } from './vetting.ts'
import { RuleDescriber } from '../../assistant/rule-description/describer.ts'
import { word } from '../../base/messages.ts'
import { texts } from './texts.ts'
import { ownersText } from '../../base/texts.ts'

/** A model gets these tools only in the owner's own free-text requests. */
export function ruleTools(proposals: ProposedRules, profile: RuledProfile, context: ToolContext): Tool[] {
  if (!context.caller.can('configure') || context.only !== undefined) return []
  const language = languageOf(context.reason)
  return [
    proposeRule(proposals, profile, language),
    listRules(proposals, profile, language),
    ...removeRule(proposals),
  ]
}

/** The tool has no `write`, since it only asks for an approval, which should not itself need one. */
function proposeRule(proposals: ProposedRules, profile: RuledProfile, language: Language): Tool {
  return defineTool({
    name: 'propose_rule',
    description:
      'Proposes a standing rule, for a request to do something whenever a condition holds or at set times. Give at least one of when, during, at and cron, and leave out what was not asked for. It switches nothing now and cannot change any limit. The owner is shown the rule with its backtest, and decides.',
    triggers: [],
    hints: { readOnly: false, destructive: false },
    input: formSchema(profile),
    async run(form, { effects }) {
      const written = ruleOf(form, profile)
      effects.beforeWrite()
      const approval = await proposals.propose({ id: form.name, written, origin: 'model', language })
      if (!effects.approvals.some(({ id }) => id === approval.id)) effects.approvals.push(approval)
      return { status: 'It waits for the owner, who has been shown the rule and its backtest.' }
    },
  })
}

function listRules(proposals: ProposedRules, profile: RuledProfile, language: Language): Tool {
  const words = new RuleDescriber(profile)
  return defineTool({
    name: 'list_rules',
    description: 'Shows the owner every standing rule, with its name.',
    triggers: [],
    input: v.strictObject({}),
    run(_, { effects }) {
      const rules = [
        ...Object.entries(profile.rules).map(
          ([id, rule]) => `${id} (${word(texts.profile, language)}): ${word(words.rule(rule), language)}.`,
        ),
        ...proposals
          .list(language)
          .map(({ id, state, description }) => `${id} (${word(texts[state], language)}): ${description}.`),
      ]
      const text = rules.join('\n') || word(texts.noRules, language)
      if (!effects.shown.includes(text)) effects.shown.push(text)
      return { rules }
    },
  })
}

function removeRule(proposals: ProposedRules): Tool[] {
  const names = proposals.list().map(({ id }) => id)
  if (names.length === 0) return []
  const tool = defineTool({
    name: 'remove_rule',
    description: "Removes a rule that was proposed, once the owner approves. The profile's rules stay.",
    triggers: [],
    input: v.strictObject({ name: v.picklist(names) }),
    write: {
      summary: ({ name }) =>
        texts.remove({
          id: name,
          description: ownersText({
            en: proposals.get(name).description,
            ru: proposals.get(name, 'ru').description,
          }),
        }),
      byModel: () => 'confirm',
    },
    async run({ name }) {
      await proposals.remove(name)
      return { removed: name }
    },
  })
  return [tool]
}
