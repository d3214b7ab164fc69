/**
 * Each kind of text that our own code reads. `row` names its line in docs/reference/limits.md, which states its limit.
 * `samples` are real, and `scraps` mean something in it. `read` applies the limit as the product does, and gives a
 * result, throws a HerculesError, or gives undefined for a text that means nothing.
 */
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { deflateRawSync } from 'node:zlib'
import { loadAgentProfile } from '../../src/commands/load-profile.ts'
import { openSetupFile } from '../../src/commands/setup/card.ts'
import { planFor } from '../../src/commands/simulate/plan.ts'
import { readMessage, readOnline } from '../../src/hardware/drivers/support/mqtt-payloads.ts'
import { MAX_REQUEST_BYTES } from '../../src/modules/garden/request-folder.ts'
import { secretsIn } from '../../src/modules/garden/agent/secrets.ts'
import { envelopeSchema } from '../../src/base/protocol/envelope.ts'
import { readLesson } from '../../src/modules/garden/protocol/lesson.ts'
import { BASE_METHODS } from '../../src/modules/garden/protocol/methods.ts'
import {
  MAX_RESPONSE_BYTES,
  readRequest,
  readResponse,
} from '../../src/modules/garden/protocol/proxy-markdown.ts'
import { validate } from '../../src/base/protocol/validate.ts'
import { explain, truthOf } from '../../src/control/expressions/expression.ts'
import { Names } from '../../src/control/expressions/names.ts'
import { parseCondition } from '../../src/control/expressions/parser.ts'
import { parseDuration } from '../../src/base/duration.ts'
import { HerculesError } from '../../src/base/errors.ts'
import { readTextFile } from '../../src/base/text-file.ts'
import { createUnderstander } from '../../src/assistant/grammar/understand.ts'
import { MAX_VERSION } from '../../src/modules/skill-packages/bundle.ts'
import { readPackage } from '../../src/modules/skill-packages/package.ts'
import { decode } from '../../src/modules/sync/link/frames.ts'
import { GREENHOUSE } from '../fixtures/phrasings/devices.ts'
import { readPhrasings } from '../fixtures/phrasings/labels.ts'
import { fileWith, load } from '../commands/simulate/support.ts'
import { bundleOf, filesOf, TOP_UP } from '../modules/skill-packages/support.ts'

const inRepo = path => new URL(`../../${path}`, import.meta.url)
const { profile: greenhouse } = await load('greenhouse')
const { profile: coldChain } = await load('cold-chain')
const names = new Names(greenhouse)
const understand = createUnderstander(GREENHOUSE)

function sentences(language, scraps) {
  const phrasings = readPhrasings(inRepo(`test/fixtures/phrasings/known-${language}.tsv`))
  return {
    row: 'A sentence',
    samples: phrasings.map(({ sentence }) => sentence),
    scraps: scraps.split(' ').map(word => ` ${word} `),
    read(text) {
      validate(envelopeSchema.entries.payload, { message: text })
      const intent = understand(text)
      JSON.stringify(intent, (key, value) => {
        assert(typeof value !== 'number' || Number.isFinite(value), `${key} is ${value}`)
        return value
      })
      return intent
    },
  }
}

export const FORMATS = {
  condition: {
    row: "A rule's condition",
    samples: [
      'soil < 30',
      'air.temperature >= 30,5 °C and not (fan or heater == on)',
      'avg(soil, 1h 30m) - min(soil; 10m) * 2 > -5 или pump',
      'anomaly(air.humidity, 14d) || (max(soil, 5m) + 1) / 2 != 40',
    ],
    scraps: [' and ', ' or ', 'not ', '-', ' + 1', ' / 0', '(soil)', '≤', '%'],
    read(text) {
      const condition = parseCondition(text, names)
      const values = { valueOf: () => 1 }
      assert([true, false, undefined].includes(truthOf(condition, values)))
      assert.doesNotMatch(explain(condition, values), /NaN|undefined/)
      return condition
    },
  },
  duration: {
    row: 'A duration',
    samples: ['20s', '1h 30m', '1.5 hours', '1,5 часа 10 мин.', '2w 3d 250ms'],
    read(text) {
      const ms = parseDuration(text)
      assert(Number.isSafeInteger(ms) && ms >= 0)
      return ms
    },
  },
  english: sentences('en', "please the and not pump fan all for half a 20 twenty seconds on off it's"),
  russian: sentences('ru', 'пожалуйста ну и не насос свет все на полторы 20 двадцать секунд включи ли'),
  lesson: {
    row: 'A lesson',
    samples: [
      '---\nid: dawn\ntopic: watering\nvisibility: friends\nfriends: [south, east]\nsafe_to_import: true\n---\n# Water at dawn\n\nLess is lost to the sun.\n',
      '```md\n—\nTitle = «Полив: июль»\nvisibility: hub # all\nfriends:\n  - south\ntopic: >\n  жара\n...\nПоливайте утром.\n```',
    ],
    scraps: [
      '---\n',
      '\n  ',
      '- ',
      '? ',
      '&a ',
      '*a',
      '!!set ',
      '|',
      ': “',
      '#\n',
      'password ',
      'visibility ',
    ],
    read(text) {
      validate(BASE_METHODS.publish_lesson.input, { lesson: text })
      const { lesson } = readLesson(text)
      secretsIn(lesson.text, () => false)
      return lesson
    },
  },
  request: {
    row: 'A request file',
    samples: [
      '# Proxy request\ntarget: north\nmode: ask-base\nquery: When do you water?\n',
      'Request\n===\n```yaml\ntarget: [north, south]\nmode: consilium\nquery: |\n  Когда поливать: утром?\n```',
    ],
    scraps: ['---\n', '\n  ', '- ', '? ', '&a ', '*a', '!!set ', ': “'],
    read: text => readRequest(readTextFile(fileWith(text, 'request.md'), { maxBytes: MAX_REQUEST_BYTES })),
  },
  answer: {
    row: 'An answer file',
    samples: [
      '# Proxy response\n\nsource: north\nstatus: answered\nanswer: |-\n  At dawn.\nlinks:\n  - north/dawn\nlimitations: []\n',
    ],
    scraps: ['---\n', '\n  ', '- ', '? ', '&a ', '*a', '!!set ', '<<: '],
    read: text => readResponse(readTextFile(fileWith(text, 'answer.md'), { maxBytes: MAX_RESPONSE_BYTES })),
  },
  setup: {
    row: 'The set-up file',
    samples: [
      readFileSync(inRepo('pi-image/hercules-setup.txt'), 'utf8').replace('\nHOSTNAME=', '$&shed'),
      'WIFI_SSID="Дача #2" # home\nwifi password: «correct horse»\nexport WIFI_COUNTRY=ru\nTIMEZONE=Europe/Moscow\nPROFILE=greenhouse\n',
      `HOSTNAME = shed.local\nOLLAMA_HOST=http://me:pw@desk.invalid:11434/a?b=c\nHOOK_TOKEN=(saved)\nSSH_KEY=ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI${'A'.repeat(43)} me\n`,
    ],
    scraps: ['set ', '" #', ' #', '=', '\nA=1', '\nHOSTNAME=a\nHOSTNAME=b', '(saved)', '://', '@'],
    read(text) {
      const file = openSetupFile(fileWith(text, 'hercules-setup.txt'))
      file.refuseUnknownKeys(['HOOK_TOKEN'])
      assert.deepEqual(Object.keys(file.masked), Object.keys(file.settings))
      assert.equal(file.withoutSecrets.split('\n').length, file.text.split('\n').length)
      for (const problem of file.problems) assert.match(problem, /hercules-setup\.txt/)
      if (file.problems.length > 0) throw new HerculesError('BAD_SETUP', file.problems.join('\n'))
      return file
    },
  },
  skill: {
    row: 'A skill package',
    sizeOf: text =>
      Buffer.byteLength(
        JSON.stringify({ ...bundleOf({ ...filesOf(), 'skill.json': text }), version: MAX_VERSION }),
      ),
    samples: [filesOf()['skill.json']],
    scraps: ['"a":1,', '[],', '{"a":', '{time}', '{soil.value}', '(a|b)', '\\u0000'],
    read: text => readPackage('top-up', { ...filesOf(), 'skill.json': text }, {}),
  },
  trigger: {
    row: "A skill's trigger",
    samples: ['top up the beds [for {time}]', '(give | grant) the {pump} [a (short | long)] burst'],
    scraps: ['(a|b)', '[a]', '[]', '()', '|', '{time}', '{pump}', '{constructor}', ' please '],
    read: text =>
      readPackage('top-up', filesOf({ ...TOP_UP, triggers: { en: [TOP_UP.triggers.en[0], text] } }), {}),
  },
  profile: {
    row: 'A profile',
    samples: ['greenhouse', 'cold-chain', 'server-closet'].map(name =>
      readFileSync(inRepo(`device-profiles/${name}.yaml`), 'utf8'),
    ),
    scraps: [
      '&a ',
      '*a',
      '<<: ',
      '${',
      '${X}',
      '---\n',
      '!!set ',
      '!!binary ',
      '? ',
      '- ',
      '|',
      '“',
      '\n  ',
      'a,',
    ],
    read: text => loadAgentProfile(fileWith(text, 'fuzzed.yaml'), {}),
  },
  csv: {
    row: 'A CSV file',
    samples: [
      'time,fridge,door\n2027-01-04T09:00:00Z,4.5,closed\n2027-01-04T09:10:00Z,4.7,open\n2027-01-04T09:20:00Z,,closed\n',
      'sep=;\nЖурнал\n\nДата;Время;Холодильник, °C\n04.01.2027;09:00;4,5\n04.01.2027;09:10;"−0,5 °C"\nИтого;;2\n',
      'Date Time, GMT-05:00\tfridge (°F)\n46391.375\t40.1\n46391.5\t41\n',
    ],
    scraps: [',', ';', '\t', '""', ',1', ',46391', ',a', '\n46391,1', 'e9', '/'],
    async read(text) {
      const plan = await planFor(coldChain, { csv: fileWith(text) })
      const isSound = ({ at, value }, index, points) =>
        at >= (points[index - 1]?.at ?? 0) && Number.isFinite(value ?? 0)
      assert(plan.durationMs > 0 && plan.recording.channels.every(({ points }) => points.every(isSound)))
      return plan
    },
  },
  mqtt: {
    row: "An MQTT sensor's message",
    samples: ['21.5', ' -1.5e2 ', '"ON"', '{"state":"offline"}', '{"SDS0X1":{"PM2.5":12.3,"on":[true]}}'],
    scraps: ['null', 'nan', '{"a":', '1'],
    read(text) {
      const payload = Buffer.from(text)
      const values = [undefined, 'SDS0X1.PM2.5', 'state', '__proto__'].flatMap(path =>
        [false, true].map(binary => {
          const { reason, value } = readMessage(payload, { topic: 'a', path, binary, invert: false })
          return reason ?? value.value ?? value
        }),
      )
      for (const value of values) assert(Number.isFinite(value) || value.message.length < 200)
      const found = values.find(Number.isFinite) ?? readOnline(payload)
      if (found === undefined) throw new HerculesError('BAD_READING', values[0].message)
      return found
    },
  },
  frame: {
    row: "A frame on the hub's link",
    samples: [
      { sent: 1500 },
      {
        sent: 20,
        call: { id: 1, method: 'intent', expires: 30_000, params: '{"payload":{"message":"status"}}' },
      },
      { sent: 30, reply: { id: 1, error: { code: 'CONFLICT', message: 'Resume first.' } } },
    ].map(frame => JSON.stringify(frame)),
    scraps: ['null', '{"a":', '"a":1,', '[],'],
    read: text => decode(deflateRawSync(text)),
  },
}

/** Why the input was not taken, if it was not. Anything but a result or a clear error is thrown. */
export async function refusalOf(read, input): Promise<string | undefined> {
  try {
    return (await read(input)) === undefined ? 'It means nothing.' : undefined
  } catch (error) {
    if (!(error instanceof HerculesError)) throw error
    assert.doesNotMatch(error.message, /\[object |call stack|Cannot read prop|is not (a function|iterable)/)
    return error.message
  }
}
