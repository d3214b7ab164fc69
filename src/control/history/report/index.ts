export { type CsvOptions, reportCsv, samplesCsv } from './csv.ts'
export { reportHtml } from './html.ts'
export { buildReport } from './report.ts'
