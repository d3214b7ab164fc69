/** An interrupted save often leaves valid YAML, so it is found by comparing with the last good text. */
import { HerculesError } from '../errors.ts'
import { readProfileFile } from './extends.ts'
import type { Text } from '../messages.ts'
import { texts } from './texts.ts'

const SETTING = /^[ \t]*[^\s#-]/m
const SECTION = /^[^\s#-]/gm
/** Deleting the last section is an ordinary edit that looks the same as losing it, so it is allowed. */
const MOST_SECTIONS_DELETED = 1

/** Refuses a file that is empty, or that seems to have lost the end of what it held `before`. */
export function readWholeProfile(file: string, before = ''): string {
  const text = readProfileFile(file)
  const fault = cutOffFault(text, before)
  if (fault) throw new HerculesError('CUT_OFF', fault)
  return text
}

function cutOffFault(text: string, before: string): Text | undefined {
  if (text.trim() === '' || (SETTING.test(before) && !SETTING.test(text))) return texts.emptyFile
  const lost = before.startsWith(text) ? before.slice(text.length) : ''
  if (endsMidLine(text, before, lost)) return texts.cutOff({ midLine: true })
  return (lost.match(SECTION)?.length ?? 0) > MOST_SECTIONS_DELETED
    ? texts.cutOff({ midLine: false })
    : undefined
}

function endsMidLine(text: string, before: string, lost: string): boolean {
  const last = text.slice(text.lastIndexOf('\n') + 1)
  // Editors leave spaces after the last line, so those alone prove nothing.
  if (last.trim() === '') return last !== '' && lost !== ''
  const lines = before.split('\n')
  return !lines.includes(last) && lines.some(line => line.startsWith(last))
}
