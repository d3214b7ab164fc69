type Forms = Partial<Record<Intl.LDMLPluralRule, string>> & { readonly other: string }

/** Makes "3 runs" of a count, with the form that the language's rules ask for. `#` stands for the count. */
export function plural(language: string, forms: Forms): (count: number) => string {
  const rules = new Intl.PluralRules(language)
  return count => (forms[rules.select(count)] ?? forms.other).replace('#', count.toLocaleString(language))
}
