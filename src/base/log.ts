import { LogWriter } from './log-writer.ts'

type LogFields = Readonly<Record<string, string | number | boolean | undefined>>

export interface Log {
  info(message: string, fields?: LogFields): void
  warn(message: string, fields?: LogFields): void
  error(message: string, fields?: LogFields): void
}

export const silentLog: Log = { info() {}, warn() {}, error() {} }

/** Logs a line per entry, as words on a terminal or else JSON. Values are quoted, so none forges a line. */
export function streamLog(stream: { write(line: string): unknown; isTTY?: boolean }): Log {
  const format = stream.isTTY ? asWords : asJson
  const writer = (level: string) => (message: string, fields?: LogFields) => {
    stream.write(`${format(level, message, fields ?? {})}\n`)
  }
  return { info: writer('info'), warn: writer('warn'), error: writer('error') }
}

/** The log for a long-running process. A slow reader of it can never hold that process up. */
export function outputLog({ fd, isTTY }: { fd: number; isTTY?: boolean } = process.stdout): Log {
  const writer = new LogWriter(fd, lines =>
    log.warn('The log could not be written, and lines were dropped', { lines }),
  )
  const log: Log = streamLog({ write: line => writer.write(line), isTTY: isTTY === true })
  return log
}

function asJson(level: string, message: string, fields: LogFields): string {
  return JSON.stringify({ time: new Date().toISOString(), level, message, ...fields })
}

function asWords(level: string, message: string, fields: LogFields): string {
  const details = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ` ${key}=${JSON.stringify(value)}`)
  const time = new Date().toTimeString().slice(0, 8)
  return `${time} ${level.padEnd(5)} ${message.replace(/\p{Cc}+/gu, ' ')}${details.join('')}`
}
