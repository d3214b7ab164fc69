/** Prometheus's text format. Every figure is read from its service at the scrape, so no client library is needed. */

type Labels = Readonly<Record<string, string>>

/** A sample with no value gets no line, so Prometheus shows a gap rather than a stale number. */
export type Sample = readonly [labels: Labels, value: number | boolean | null | undefined]

type Samples = readonly Sample[] | Sample[1]

export function gauge(name: string, help: string, samples: Samples): string {
  return family('gauge', name, help, linesOf(name, samples))
}

export function counter(name: string, help: string, samples: Samples): string {
  return family('counter', name, help, linesOf(name, samples))
}

export interface Distribution {
  readonly labels: Labels
  /** How many fell between each bound and the one before it. */
  readonly counts: readonly number[]
  readonly sum: number
}

/** The last of `bounds` is infinity. */
export function histogram(
  name: string,
  help: string,
  bounds: readonly number[],
  all: readonly Distribution[],
): string {
  const lines = all.flatMap(({ labels, counts, sum }) => {
    let count = 0
    const buckets = bounds.map((bound, index): Sample => [
      { ...labels, le: numeral(bound) },
      (count += counts[index] ?? 0),
    ])
    return [
      ...linesOf(`${name}_bucket`, buckets),
      ...linesOf(`${name}_sum`, [[labels, sum]]),
      ...linesOf(`${name}_count`, [[labels, count]]),
    ]
  })
  return family('histogram', name, help, lines)
}

/** One sample for each entry, with its key as the value of `label`. */
export function labelled(
  label: string,
  values: Readonly<Record<string, Sample[1]>>,
  common: Labels = {},
): Sample[] {
  return Object.entries(values).map(([key, value]) => [{ ...common, [label]: key }, value])
}

export function seconds(ms: number | undefined): number | undefined {
  return ms === undefined ? undefined : ms / 1000
}

function family(type: string, name: string, help: string, lines: readonly string[]): string {
  return lines.length === 0 ? '' : `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines.join('')}`
}

function linesOf(name: string, given: Samples): string[] {
  const samples: readonly Sample[] = typeof given === 'object' && given !== null ? given : [[{}, given]]
  return samples.flatMap(([labels, value]) => {
    if (value === undefined || value === null) return []
    const pairs = Object.entries(labels).map(([key, text]) => `${key}="${escaped(text)}"`)
    return `${name}${pairs.length > 0 ? `{${pairs.join(',')}}` : ''} ${numeral(Number(value))}\n`
  })
}

function numeral(value: number): string {
  return value === Infinity ? '+Inf' : String(value)
}

function escaped(text: string): string {
  return text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')
}
