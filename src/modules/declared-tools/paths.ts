/** What can be told from a path's spelling alone. */

const MAX_PATH_LENGTH = 200

export const PATH_RULE =
  'Name it from the folder, as in notes/may.txt, with no leading / and no part that starts with a dot.'

/** Hidden names are refused too, since keys and start-up scripts are kept under them. */
export function isPlainPath(path: string): boolean {
  return (
    path.length <= MAX_PATH_LENGTH && path.split('/').every(name => /^[^.\\\p{C}][^\\\p{C}]*$/u.test(name))
  )
}

/** Whether `path` is below `folder` and not equal to it. Both must be absolute, resolved paths. */
export function isInside(path: string, folder: string): boolean {
  return path !== folder && path.startsWith(folder.replace(/\/?$/, '/'))
}
