/** Undoes what editors and chats do to typed YAML. Every line keeps its number. */

/** Inside `${…}` these would end a YAML value, so Unicode non-characters replace them during parsing. */
const SYNTAX = '{}[],:#'
const FIRST_STAND_IN = 0xfdd0

export function forParser(text: string): string {
  return shield(withoutTabs(withoutWrapping(plainCharacters(text))))
}

/** Cleans up unusual spaces, invisible marks, and the wide letters of East Asian keyboards. */
function plainCharacters(text: string): string {
  return text
    .normalize('NFC')
    .replace(/\p{Zs}/gu, ' ')
    .replace(/[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g, '')
    .replace(/[０-９Ａ-Ｚａ-ｚ]/g, wide => wide.normalize('NFKC'))
}

/** Removes a Markdown fence that was copied along, or a `---` that starts no second document. */
function withoutWrapping(text: string): string {
  const unfenced = text.replace(/^```\w* *$/gm, '').trimEnd()
  return `${unfenced.replace(/\n---$/, '')}\n`
}

/** Turns tab indents into spaces. A mix of both depends on the editor, so the parser refuses it. */
function withoutTabs(text: string): string {
  return /^\t* [ \t]*[^\s#]/m.test(text) ? text : text.replace(/^\t+/gm, tabs => '  '.repeat(tabs.length))
}

/** Removes the curly quotes that a word processor has put around a value. */
export function uncurled(value: string): string {
  return value.replace(/^[“”„]([^“”]*)[“”]$|^[‘’](.*)’$/, '$1$2')
}

/**
 * For YAML that is only `name: value` lines, such as a lesson's front matter. With nothing nested, a value can be
 * taken as prose: YAML would refuse `Watering: July`, and silently cut `pump #2` short.
 */
export function withProseQuoted(lines: readonly string[]): string {
  const margin = Math.min(...lines.filter(line => /^\s*[^\s#]/.test(line)).map(line => line.search(/\S/)))
  return lines
    .map(line =>
      plainCharacters(line.slice(Math.min(margin, Math.max(0, line.search(/\S/)))))
        .replaceAll('\t', ' ')
        .trimEnd()
        .replace(/^(\p{L}[\p{L}_ -]{0,60}?) *[:：=] */u, '$1: ')
        .replace(/^(\p{L}[^:]*: )([^[{"'|>#].*)/u, (_, name: string, value: string) => name + asProse(value)),
    )
    .join('\n')
}

function asProse(value: string): string {
  const text = value.replace(/ #( .*|$)/, '').trimEnd()
  return /: |:$| #|^[&*]/.test(text) ? JSON.stringify(uncurled(text)) : value
}

function shield(text: string): string {
  return text.replace(/\$\{[^{}\n"']*\}/g, reference =>
    reference.replace(/[{}[\],:#]/g, sign => String.fromCharCode(FIRST_STAND_IN + SYNTAX.indexOf(sign))),
  )
}

/** Restores the characters inside `${…}` that were replaced during parsing. */
export function unshield(text: string): string {
  return text.replace(/[\ufdd0-\ufdd6]/g, standIn => SYNTAX.charAt(standIn.charCodeAt(0) - FIRST_STAND_IN))
}
