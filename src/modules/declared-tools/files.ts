import { isUtf8 } from 'node:buffer'
import { randomUUID } from 'node:crypto'
import { constants } from 'node:fs'
import { lstat, opendir, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { isoTime } from '../../base/protocol/validate.ts'
import { codeOf, HerculesError } from '../../base/errors.ts'
import { readTextFile } from '../../base/text-file.ts'
import { inFolder, isOrdinary, lookAt, type OpenFolder, stepsTo, withFile } from './confined.ts'
import type { FileDeclaration } from './declaration.ts'
import { clip, MAX_OUTPUT_LENGTH, withoutOwnSecrets } from './output.ts'
import { ownFolder } from './own-folder.ts'
import { isPlainPath } from './paths.ts'
import type { ToolRunner, Surroundings } from './runner.ts'
import type { Values } from './template.ts'

const { O_RDONLY, O_WRONLY, O_RDWR, O_CREAT, O_EXCL, O_APPEND } = constants
const MAX_ENTRIES = 1000
/** Matches a cell that a spreadsheet would run as a formula. A signed number does not match. */
const FORMULA = /(^|[,;\t\n])[ "]*([=@]|[-+][^,;\t\n]*[(|!])/

const NO_FOLDER = 'A part of that path is not a folder, or is a link that this tool cannot follow.'
const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'There is no such file or folder. Check its name.',
  ENOTDIR: NO_FOLDER,
  ELOOP: NO_FOLDER,
  ENOSPC: 'The disk is full. Free some space.',
}

export async function prepareFile(tool: FileDeclaration, surroundings: Surroundings): Promise<ToolRunner> {
  const root = await ownFolder(tool.folder, surroundings)
  return values =>
    act(tool, root, values, surroundings).catch((error: unknown) => {
      const code = codeOf(error)
      if (error instanceof HerculesError || code === undefined) throw error
      const cause = CAUSES[code] ?? `The file cannot be used (${code}). Check its owner and permissions.`
      throw new HerculesError(code === 'ENOENT' ? 'FILE_NOT_FOUND' : 'FILE_UNUSABLE', cause)
    })
}

async function act(
  { does, file, maxBytes }: FileDeclaration,
  root: string,
  values: Values,
  { isOwnSecret }: Surroundings,
): Promise<object> {
  const path = file ?? String(values.path ?? '.')
  if (does === 'list')
    return inFolder(root, path === '.' ? [] : await stepsTo(root, path.replace(/\/$/, '')), list)
  const steps = await stepsTo(root, path)
  const name = steps.pop() ?? ''
  return inFolder(root, steps, async folder => {
    if (does === 'read')
      return page(withoutOwnSecrets(await read(folder, name, maxBytes), isOwnSecret), Number(values.line))
    const text = String(values.text).replace(/\n?$/, '\n')
    await checkWrite(folder, name, text, maxBytes)
    await (does === 'write' ? replace(folder, name, text) : append(folder, name, text, maxBytes))
    await folder.handle.sync()
    return { saved: path }
  })
}

function read(folder: OpenFolder, name: string, maxBytes: number): Promise<string> {
  return withFile(join(folder.path, name), O_RDONLY, async ({ fd }) => {
    const opened = `/dev/fd/${fd}`
    try {
      return readTextFile(opened, { maxBytes })
    } catch (error) {
      if (!(error instanceof HerculesError)) throw error
      throw new HerculesError(error.code, error.message.replace(opened, 'The file'))
    }
  })
}

/** As many whole lines as fit, from line `from` on. */
function page(whole: string, from: number): object {
  const lines = whole.split(/(?<=\n)/).filter(line => line !== '')
  const { text, truncated } = clip(lines.slice(from - 1).join(''))
  if (!truncated) return { lines: lines.length, text }
  const shown = text.slice(0, text.lastIndexOf('\n') + 1) || text
  const next = from + shown.split(/(?<=\n)/).length
  return { lines: lines.length, text: shown, truncated, ...(next <= lines.length && { nextLine: next }) }
}

async function list(folder: OpenFolder): Promise<object> {
  const names = await namesIn(folder)
  const entries: object[] = []
  for (const name of names.filter(isPlainPath).sort()) {
    const stats = await lstat(join(folder.path, name)).catch(() => undefined)
    if (stats?.isDirectory()) entries.push({ name: `${name}/` })
    else if (stats?.isSymbolicLink()) entries.push({ name, link: true })
    else if (stats && isOrdinary(stats))
      entries.push({ name, bytes: stats.size, changed: isoTime(stats.mtimeMs) })
    if (JSON.stringify(entries).length > MAX_OUTPUT_LENGTH)
      return { entries: entries.slice(0, -1), truncated: true }
  }
  return { entries, ...(names.length === MAX_ENTRIES && { truncated: true }) }
}

async function namesIn(folder: OpenFolder): Promise<string[]> {
  const names: string[] = []
  for await (const { name } of await opendir(folder.path)) if (names.push(name) === MAX_ENTRIES) break
  return names
}

async function checkWrite(folder: OpenFolder, name: string, text: string, maxBytes: number): Promise<void> {
  checkSize(Buffer.byteLength(text), maxBytes)
  if (/\.[ct]sv$/i.test(name) && FORMULA.test(text))
    throw new HerculesError(
      'BAD_REQUEST',
      'A spreadsheet would run a cell of this as a formula. Write plain values.',
    )
  if (!(await lookAt(join(folder.path, name))) && (await namesIn(folder)).length === MAX_ENTRIES)
    throw new HerculesError('TOO_MANY', `The folder has ${MAX_ENTRIES} files already. Remove some.`)
}

function checkSize(bytes: number, maxBytes: number): void {
  if (bytes <= maxBytes) return
  const fix = "Use another file, or raise the tool's maxBytes."
  throw new HerculesError('FILE_TOO_LARGE', `The file would be over ${maxBytes} bytes. ${fix}`)
}

/** A power cut leaves the old text or the new. Renaming replaces a link, and never writes through one. */
async function replace(folder: OpenFolder, name: string, text: string): Promise<void> {
  const [path, draft] = [join(folder.path, name), join(folder.path, `.${randomUUID()}`)]
  const old = await lookAt(path)
  if (old && !(old.mode & 0o222))
    throw new HerculesError('FILE_UNUSABLE', 'The file is read-only. Use another, or change its permissions.')
  try {
    await withFile(draft, O_WRONLY | O_CREAT | O_EXCL, async file => {
      if (old) await file.chmod(old.mode & 0o666)
      await file.writeFile(text)
      await file.sync()
    })
    await rename(draft, path)
  } finally {
    await rm(draft, { force: true })
  }
}

/** Appends the text on a new line, with the line ends that the file already uses. */
function append(folder: OpenFolder, name: string, text: string, maxBytes: number): Promise<void> {
  return withFile(join(folder.path, name), O_RDWR | O_CREAT | O_APPEND, async (file, { size }) => {
    checkSize(size, maxBytes)
    const old = await file.readFile()
    if (!isUtf8(old) || old.includes(0))
      throw new HerculesError('BAD_ENCODING', 'Adding to this file would garble it. Save it as UTF-8 first.')
    const unfinished = /[^\n\ufeff]$/.test(old.toString())
    const added = `${unfinished ? '\n' : ''}${text}`.replaceAll('\n', old.includes('\r\n') ? '\r\n' : '\n')
    checkSize(size + Buffer.byteLength(added), maxBytes)
    await file.appendFile(added)
    await file.sync()
  })
}
