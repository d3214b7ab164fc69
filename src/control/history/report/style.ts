import { markup } from './markup.ts'

/** For A4 and for a phone, and readable in black and white: nothing is told by colour alone. */
export const STYLE = markup`
@page { size: A4; margin: 15mm; @bottom-right { content: counter(page) " / " counter(pages); font: 8pt sans-serif } }
body { max-width: 180mm; margin: 0 auto; font: 9.5pt/1.4 system-ui, sans-serif; color: #16191d; background: #fff; overflow-wrap: anywhere }
@media screen { body { padding: 24px 12px } }
h1 { margin: 0 0 2pt; font-size: 17pt }
h2 { margin: 18pt 0 2pt; padding-top: 6pt; border-top: 1.5pt solid; font-size: 13pt }
h3 { margin: 10pt 0 3pt; font-size: 10pt }
h2, h3 { break-after: avoid }
p { margin: 3pt 0 }
small, .quiet { color: #555c66; font-size: 8.5pt; font-weight: 400 }
.simulated { margin: 8pt 0; padding: 5pt 8pt; border: 2pt solid #b3261e; color: #b3261e; font-weight: 700 }
.overview, tr, footer { break-inside: avoid }
dl { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 4pt 8pt; margin: 8pt 0 }
dt { color: #555c66; font-size: 8.5pt }
dd { margin: 0; font-size: 13pt; font-weight: 600 }
dd small { display: block; font-size: 7pt }
table { width: 100%; border-collapse: collapse; font-size: 8.5pt; font-variant-numeric: tabular-nums }
th, td { padding: 2pt 8pt 2pt 0; border-bottom: 0.5pt solid #c9ced6; text-align: left; vertical-align: top }
th, td:not(:last-child) { overflow-wrap: normal }
td:last-child { width: 35% }
h2:lang(ru)::first-letter { text-transform: uppercase }
footer { margin-top: 18pt }
svg { width: 100%; font-size: 10px; fill: #555c66 }
.band { fill: #e9f4ea }
.grid { stroke: #d5d9df; stroke-width: 0.5 }
.limit { stroke: #b3261e; stroke-dasharray: 5 3 }
.limit-label { fill: #b3261e; font-weight: 700 }
.hatch { stroke: #7c848f }
.gap { stroke: #7c848f; stroke-width: 0.5 }
.range { fill: #9dbde6; stroke: #9dbde6; stroke-linejoin: round }
.mean { fill: none; stroke: #14478c; stroke-width: 1.3; stroke-linejoin: round; stroke-linecap: round }
@media screen and (max-width: 600px) {
  body, table, small, .quiet, dt { font-size: 14px }
  h2 small { display: block }
  dl, tr { display: grid; grid-template-columns: 1fr 1fr; gap: 2px 10px }
  dl { row-gap: 10px }
  dd small { font-size: 12px }
  tr { padding: 6px 0; border-bottom: 1px solid #c9ced6 }
  th, td, td:last-child { width: auto; padding: 0; border: 0 }
  tr > :last-child { grid-column: span 2 }
  svg { box-sizing: border-box; padding: 4px 10px 14px 16px; overflow: visible; font-size: 24px }
  .time:not(:nth-of-type(3n + 1)) text { display: none }
  .mean, .limit { stroke-width: 2.5 }
}
`
