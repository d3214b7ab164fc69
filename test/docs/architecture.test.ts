import { existsSync, readFileSync } from 'node:fs'
import t from 'tap'

// The compiled tests have no .ts files beside them, so the paths start at the working folder.
const read = path => readFileSync(path, 'utf8')
const page = read('docs/architecture.md')

t.test('every path that the page names is there', async t => {
  const paths = [...page.matchAll(/`((?:src|test|scripts)\/[\w./-]+)`/g)].map(([, path]) => path)
  t.ok(paths.length > 10)
  t.strictSame(
    paths.filter(path => !existsSync(path)),
    ['src/languages/de/'],
    'but for the made-up language',
  )
})

t.test('the example is the real module', async t => {
  const blocks = [...page.matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code)
  const files = ['mqtt/module.ts', 'mqtt/on-agent.ts', 'index.ts']
  t.equal(blocks.length, files.length)
  files.forEach((file, index) => t.ok(read(`src/modules/${file}`).includes(blocks[index]), file))
})
