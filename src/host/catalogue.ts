/** Loads the kernel's texts in every language, so that a hub can word whatever an agent has stored. */
import { addTexts } from '../base/messages.ts'
import * as translations from '../languages/index.ts'
import '../access/texts.ts'
import '../control/alerts/texts.ts'
import '../control/entities/texts.ts'
import '../control/rules/texts.ts'
import '../control/texts.ts'
import '../server/texts.ts'

for (const [code, { messages }] of Object.entries<translations.Translation>(translations))
  addTexts(code, messages)
