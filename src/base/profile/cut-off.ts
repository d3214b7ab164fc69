/** A save that was interrupted often leaves valid YAML, so it shows only beside the text that last worked. */
import { HerculesError } from '../errors.ts'
import { readProfileFile } from './extends.ts'

const SETTING = /^[ \t]*[^\s#-]/m
const SECTION = /^[^\s#-]/gm
/** Deleting the last section looks the same as losing it, and is an ordinary edit. */
const MOST_SECTIONS_DELETED = 1

/** Refuses a file that is empty, or that seems to have lost the end of what it held `before`. */
export function readWholeProfile(file: string, before = ''): string {
  const text = readProfileFile(file)
  const fault = cutOffFault(text, before)
  if (fault) throw new HerculesError('CUT_OFF', fault)
  return text
}

function cutOffFault(text: string, before: string): string | undefined {
  if (text.trim() === '' || (SETTING.test(before) && !SETTING.test(text)))
    return 'The file is empty. Put its text back or, for a profile with nothing in it, write "extends: empty".'
  const lost = before.startsWith(text) ? before.slice(text.length) : ''
  const fix = 'Put the rest back or, if it is meant to end there, add a last line such as "# end".'
  if (endsMidLine(text, before, lost))
    return `The file stops in the middle of a line, as if it was cut off. ${fix}`
  if ((lost.match(SECTION)?.length ?? 0) > MOST_SECTIONS_DELETED)
    return `The file has lost its last sections, as if it was cut off. ${fix}`
  return undefined
}

function endsMidLine(text: string, before: string, lost: string): boolean {
  const last = text.slice(text.lastIndexOf('\n') + 1)
  // Editors leave spaces after the last line, so those alone prove nothing.
  if (last.trim() === '') return last !== '' && lost !== ''
  const lines = before.split('\n')
  return !lines.includes(last) && lines.some(line => line.startsWith(last))
}
