import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { join } from 'node:path'
import t from 'tap'
import { sharedIn } from '../../../src/modules/skill-packages/views.ts'
import { encode } from '../../support/encodings.ts'
import { startRig } from '../../support/rig.ts'
import {
  bundleOf,
  edit,
  filesOf,
  greenhouse,
  importInto,
  onDisk,
  packagesOf,
  skillsPartOf,
  TOP_UP,
  writeFolder,
} from './support.ts'

const GOOD = filesOf()['skill.json']
const described = description => filesOf({ ...TOP_UP, description })

t.test('an agent with no packages writes nothing for them', async t => {
  const rig = await startRig(t, greenhouse())
  skillsPartOf(rig).start()
  await rig.advance('1m')
  t.strictSame(await rig.get('/api/skills'), { skills: [] })
  t.notOk(fs.existsSync(join(rig.folder, 'skills')))
})

t.test('a new skill works as it is, with sensors or without', async t => {
  const rig = await startRig(t, greenhouse(), { values: { soil: 44 } })
  t.match((await rig.api('POST', '/api/skills', { name: 'first' })).body, { version: 1, inForce: true })
  t.equal(await rig.say('try first on the soil moisture'), 'Here is the soil moisture: 44%.')
  t.match((await rig.api('POST', '/api/skills/first/test')).body, { passed: true, tests: { length: 3 } })
  t.equal((await rig.api('POST', '/api/skills', { name: 'first' })).status, 409)
  t.equal((await rig.api('POST', '/api/skills', { name: 'second', prompt: true })).status, 200)
  const bare = await startRig(t, 'empty')
  await bare.api('POST', '/api/skills', { name: 'first' })
  t.match(await bare.say('try first'), /no devices/)
})

t.test('a folder that appears or goes is noticed with nobody asking', async t => {
  const rig = await startRig(t, greenhouse())
  const part = skillsPartOf(rig)
  const soonHas = async count => {
    await rig.advance('20s')
    await part.stop()
    t.equal(sharedIn(part.installed).length, count)
    part.start()
  }
  part.start()
  const folder = writeFolder(rig, 'top-up', filesOf())
  await soonHas(1)
  t.match(await rig.ask('top up the beds'), { skill: 'top-up' })
  fs.rmSync(folder, { recursive: true })
  await soonHas(0)
  t.strictSame(onDisk(rig), {})
})

t.test('files are read as Notepad saves them', async t => {
  const rig = await startRig(t, greenhouse())
  await edit(rig, 'top-up', { ...filesOf(), 'skill.json~': '{', 'Thumbs.db': '\0' })
  const crlf = GOOD.replaceAll('\n', '\r\n')
  for (const bytes of [`\ufeff${crlf}`, Buffer.from(`\ufeff${crlf}`, 'utf16le')]) {
    const { version, problem } = await edit(rig, 'top-up', { 'skill.json': bytes })
    t.strictSame([version, problem], [1, undefined])
  }
  t.match(await edit(rig, 'top-up', { 'skill.json': encode(crlf) }), {
    version: 1,
    problem: /Windows-1251.*UTF-8/,
  })
})

t.test(
  'a bad edit is refused with its line, and the last good version stays, even across a restart',
  async t => {
    const rig = await startRig(t, greenhouse())
    await edit(rig, 'top-up', filesOf())
    for (const [text, cause] of [
      [GOOD.replace('dry.",', 'dry."'), /^skill.json:3: .*A comma or a colon is missing/],
      [GOOD.replace('a burst"', 'a burst",'), /^skill.json:7: .*Remove the comma/],
      [GOOD.replace('"5s"', '“5s”'), /^skill.json:16: .*straight double quotes/],
      [GOOD.replace('"5s"', '"5s'), /^skill.json:16: .*not closed/],
      [GOOD.replace('"5s"', '"5"'), /^skill.json:16: parameters.time.min: "5" has no unit/],
      [GOOD.replace('"5s",', '"5s", // short'), /^skill.json:16: .*no comments/],
      [GOOD.replace('"5s",', '"5s", "min": "9s",'), /^skill.json:16: This key is given twice/],
      [GOOD.replace('"triggers"', '"trigers"'), /skill.json:3: trigers: .*Did you mean triggers/],
      [GOOD.slice(0, -1), /ends too early/],
      [`\`\`\`json\n${GOOD}\n\`\`\``, /^skill.json:1: .*Remove the lines/],
      ['', /^skill.json:1: .*empty/],
      ['['.repeat(20_000), /nested/],
      [GOOD.replace('< 40', '< 4'), /^The test "top up the beds for 30 seconds" fails/],
    ]) {
      t.match(await edit(rig, 'top-up', { 'skill.json': text }), {
        version: 1,
        inForce: true,
        problem: cause,
      })
    }
    t.match((await rig.api('POST', '/api/skills/top-up/test')).body, { passed: false })
    t.match(rig.alerts(), [{ message: /version 1 stays in force/ }])
    await rig.restart()
    t.match(await rig.ask('top up the beds'), { skill: 'top-up' })
    t.match((await rig.api('POST', '/api/skills/top-up/rollback')).body, { version: 1, problem: undefined })
    t.equal(fs.readFileSync(join(rig.folder, 'skills/top-up/skill.json'), 'utf8'), GOOD)
    t.match(
      fs.readFileSync(join(rig.folder, 'skills/.top-up.old/skill.json'), 'utf8'),
      '< 4"',
      'the edit is kept',
    )
    t.strictSame(rig.alerts(), [])
  },
)

t.test('a restart resolves the alert of a package only once its folder has been checked', async t => {
  const rig = await startRig(t, greenhouse())
  await edit(rig, 'top-up', filesOf())
  for (const name of ['top-up', 'never-ran', 'deleted']) await edit(rig, name, { 'skill.json': '{' })
  const raised = () => rig.alerts().map(({ id, key }) => ({ id, key }))
  const [edited, neverRan] = raised()
  await rig.restart({ whileDown: () => fs.rmSync(join(rig.folder, 'skills/deleted'), { recursive: true }) })
  await packagesOf(rig).look()
  t.strictSame(raised(), [edited, neverRan], 'they are the same alerts')
  await rig.restart({ whileDown: () => writeFolder(rig, 'top-up', filesOf()) })
  await packagesOf(rig).look()
  t.strictSame(raised(), [neverRan])
})

t.test('broken packages stop neither the agent nor each other', async t => {
  const rig = await startRig(t, greenhouse())
  await edit(rig, 'top-up', filesOf())
  const root = join(rig.folder, 'skills')
  await rig.restart({
    whileDown() {
      fs.writeFileSync(join(root, '.top-up.json'), '{"current":')
      writeFolder(rig, 'New folder', filesOf())
      writeFolder(rig, 'noted', { 'skill.json.txt': GOOD })
      fs.symlinkSync(
        join(rig.folder, 'identity.json'),
        join(writeFolder(rig, 'leaky', filesOf()), 'README.md'),
      )
      fs.symlinkSync(join(root, 'top-up'), join(root, 'linked'))
    },
  })
  t.match((await rig.get('/api/skills')).skills, [
    { name: 'leaky', inForce: false, problem: /README.md is a link/ },
    { name: 'linked', inForce: false, problem: /is a link/ },
    { name: 'New folder', inForce: false, problem: /cannot name a skill/ },
    { name: 'noted', inForce: false, problem: /added .txt/ },
    { name: 'top-up', inForce: true },
  ])
  t.equal((await rig.api('DELETE', '/api/skills/linked')).status, 200)
  t.ok(fs.existsSync(join(root, 'top-up/skill.json')), 'a link is removed, not followed')
  t.equal((await rig.api('DELETE', '/api/skills/..%2Fskills')).status, 404)

  await rig.restart({
    whileDown() {
      fs.rmSync(root, { recursive: true })
      fs.writeFileSync(root, '')
    },
  })
  t.match(await rig.ask('status'), { status: 'ok' })
  t.match(await rig.api('GET', '/api/skills'), { status: 507, body: { error: { message: /ENOTDIR/ } } })
})

t.test('versions roll back and forward, and the last ten are kept', async t => {
  const rig = await startRig(t, greenhouse())
  const rollback = async version => (await rig.api('POST', '/api/skills/top-up/rollback', { version })).body
  for (let version = 1; version <= 11; version++) await edit(rig, 'top-up', described(`Take ${version}`))
  t.match(await rollback(), { version: 10, description: 'Take 10' })
  t.match(await rollback(), { version: 9, description: 'Take 9' })
  t.match(await rollback(1), { error: { message: /no version 1. Kept: 2, 3/ } })
  t.match(await rollback(2), { version: 2 })
  t.match(await edit(rig, 'top-up', described('Take 12')), { version: 12 })
  t.match(
    await rollback(2),
    { description: 'Take 2' },
    'the version that was replaced is never the one dropped',
  )
  await rig.api('DELETE', '/api/skills/top-up')
  t.strictSame(onDisk(rig), {})
  t.match(await rig.ask('top up the beds'), { status: 'unhandled' })
})

/** From the nth write on, nothing reaches the disk. Resolves to whether the change got that far. */
async function cutAt(nth, change) {
  const names = ['mkdirSync', 'writeFileSync', 'renameSync', 'rmSync']
  const real = Object.fromEntries(names.map(name => [name, fs[name]]))
  let writes = 0
  for (const name of names) {
    fs[name] = (path, ...rest) => {
      if (!String(path).includes('/skills/') || ++writes < nth) return real[name](path, ...rest)
      if (name === 'writeFileSync' && writes === nth) real[name](path, rest[0].slice(0, 9))
      throw Object.assign(new Error('No power'), { code: 'EIO' })
    }
  }
  syncBuiltinESMExports()
  try {
    await change()
  } finally {
    Object.assign(fs, real)
    syncBuiltinESMExports()
  }
  return writes >= nth
}

t.test('a power cut at any write leaves the old version or the new', async t => {
  const rig = await startRig(t, greenhouse())
  const changes = {
    New: () => importInto(rig, bundleOf(described('New'))),
    undefined: () => rig.api('DELETE', '/api/skills/top-up'),
  }
  for (const [after, change] of Object.entries(changes)) {
    const outcomes = []
    for (let nth = 1, wasCut = true; wasCut; nth++) {
      await importInto(rig, bundleOf(described('Old')))
      wasCut = await cutAt(nth, change)
      await rig.restart({ how: 'power-cut' })
      const atStart = sharedIn(packagesOf(rig).installed)
      const { skills } = await rig.get('/api/skills')
      t.match(skills, atStart, 'the folder agrees')
      t.equal(skills.length, atStart.length)
      t.strictSame(
        rig.alerts().filter(({ key }) => key.startsWith('skill:')),
        [],
      )
      outcomes.push(String(atStart[0]?.description))
    }
    t.match(outcomes.join(), new RegExp(`^(Old,)+(${after},)+${after}$`))
  }
})
