/**
 * The one syntax of templates: a rule's alert, a package's steps, answer and prompt, and a declared tool's arguments.
 * `{name}` stands for a value, and `{{name}}` for the text `{name}`. Braces around anything else are plain text.
 */

const BRACES = /\{(\{([^{}]*)\})\}|\{([^{}]*)\}/g
const NAME = /^\p{L}[\p{L}\d_.-]*$/u

/** `isName` may be narrowed, for a template that holds another language's braces. */
export function namesIn(template: string, isName = NAME): string[] {
  return [...template.matchAll(BRACES)].flatMap(([, , , name = '']) => (isName.test(name) ? name : []))
}

/** It makes one pass, so a value that looks like a placeholder stays as it is. */
export function fill(template: string, textOf: (name: string) => string, isName = NAME): string {
  return template.replace(BRACES, (whole, literal: string, escaped?: string, name?: string) => {
    if (!isName.test(escaped ?? name ?? '')) return whole
    return name === undefined ? literal : textOf(name)
  })
}
