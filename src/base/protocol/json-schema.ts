import { toJsonSchema } from '@valibot/to-json-schema'
import type * as v from 'valibot'

/** Checks that JSON Schema cannot express are left out; they still run on every input. */
export function jsonSchemaOf(schema: v.GenericSchema): Record<string, unknown> {
  const { $schema: _, ...rest } = toJsonSchema(schema, {
    target: 'draft-2020-12',
    typeMode: 'input',
    errorMode: 'ignore',
  })
  return rest
}
