import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import t from 'tap'
import { packagePath } from '../../src/base/package.ts'

const docs = realpathSync(packagePath('docs'))
const pages = ['../README.md', '../CHANGELOG.md', ...readdirSync(docs, { recursive: true, encoding: 'utf8' })]
  .filter(name => name.endsWith('.md'))
  .map(name => join(docs, name))

const prose = (page: string) => readFileSync(page, 'utf8').replace(/^```[^]*?^```/gm, '')

/** As GitHub makes them from headings. */
const anchors = (page: string) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  )

const links = pages.flatMap(page =>
  [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([text, path, anchor]) => ({
    where: `${relative(docs, page)}: ${text}`,
    target: path ? join(dirname(page), path) : page,
    anchor,
  })),
)

const broken = references =>
  references
    .filter(({ target, anchor }) => !existsSync(target) || (anchor && !anchors(target).includes(anchor)))
    .map(({ where }) => where)

t.strictSame(broken(links), [], 'every link leads to a file, and to a heading in it')

const root = dirname(docs)
const mentions = 'bench device-profiles packaging pi-image proto scripts src systemd test'
  .split(' ')
  .flatMap(folder => readdirSync(join(root, folder), { recursive: true, withFileTypes: true }))
  .filter(entry => entry.isFile())
  .map(entry => join(entry.parentPath, entry.name))
  .flatMap(file =>
    [...readFileSync(file, 'utf8').matchAll(/\bdocs\/([\w/-]+\.md)#?([\w-]*)/g)].map(
      ([text, page, anchor]) => ({
        where: `${relative(root, file)}: ${text}`,
        target: join(docs, page),
        anchor,
      }),
    ),
  )

t.ok(mentions.length > 0)
t.strictSame(broken(mentions), [], 'every page that a message, a comment or a unit names is there')

t.strictSame(
  pages.slice(1).filter(page => !links.some(({ target }) => target === page)),
  [],
  'every page is linked to',
)
