import { resolve } from 'node:path'
import { HerculesError } from '../../base/errors.ts'
import type {
  Board,
  I2cDevice,
  InputLine,
  InputOptions,
  Level,
  OutputLine,
  OutsideWrite,
  PwmLine,
  PwmOptions,
  SerialLine,
  SerialOptions,
} from './board.ts'
import { type SimulatedChip, type SimulatedSerialDevice, simulatedI2cDevice } from './simulated-buses.ts'
import { SimulatedFiles } from './simulated-files.ts'
import { keepPinFile } from './simulated-pin-files.ts'
import { texts } from './texts.ts'

/** What the holder of a pin or a port wants to be told. */
interface Listeners {
  readonly onChange?: InputOptions['onChange']
  readonly onData?: SerialOptions['onData']
}

interface Hold {
  /** Throws once the line has been given up. */
  readonly check: () => void
  readonly close: () => void
}

const REMEMBERED_WRITES = 10_000

const pinName = (gpio: number): string => `GPIO${gpio}`
const chipName = (bus: number, address: number): string => `${bus}/${address}`

/** A board with nothing behind it, but for what a test attaches. */
export class SimulatedBoard implements Board {
  readonly simulated = true
  readonly files = new SimulatedFiles()
  readonly #folder: string | undefined
  readonly #holders = new Map<string, Listeners>()
  readonly #levels = new Map<number, Level[]>()
  readonly #duties = new Map<number, number[]>()
  readonly #inputs = new Map<number, Level>()
  readonly #chips = new Map<string, SimulatedChip>()
  readonly #serialDevices = new Map<string, SimulatedSerialDevice>()

  /** `folder` keeps `gpio<N>` and `pwm<N>`, so that a level outlives the process as it does on a Pi. */
  constructor({ folder }: { folder?: string } = {}) {
    this.#folder = folder
  }

  async output(gpio: number, level: Level): Promise<OutputLine> {
    const { check, close } = this.#claim(pinName(gpio))
    const write = (next: Level): void => {
      check()
      remember(this.#levels, gpio, next)
      this.#keep(`gpio${gpio}`, String(next))
    }
    write(level)
    return { write, close, safeWrite: this.#outsideWrite(`gpio${gpio}`, String(level)) }
  }

  async input(gpio: number, { pull, onChange }: InputOptions): Promise<InputLine> {
    const resting = pull === 'up' ? 1 : 0
    let level = this.#inputs.get(gpio) ?? resting
    const { check, close } = this.#claim(pinName(gpio), {
      onChange(next) {
        if (next !== level) onChange((level = next))
      },
    })
    const read = (): Level => {
      check()
      return level
    }
    return { read, close }
  }

  async pwm({ gpio, duty }: PwmOptions): Promise<PwmLine> {
    const { check, close } = this.#claim(pinName(gpio))
    const write = (next: number): void => {
      check()
      remember(this.#duties, gpio, next)
      this.#keep(`pwm${gpio}`, next.toFixed(4))
    }
    write(duty)
    return { write, close, safeWrite: this.#outsideWrite(`pwm${gpio}`, duty.toFixed(4)) }
  }

  async i2c(bus: number, address: number): Promise<I2cDevice> {
    return simulatedI2cDevice(texts.address({ bus, address }), () => this.#chips.get(chipName(bus, address)))
  }

  async serial({ path, onData }: SerialOptions): Promise<SerialLine> {
    const { check, close } = this.#claim(path, { onData })
    return {
      write: async bytes => {
        check()
        this.#serialDevices.get(path)?.receive?.(Buffer.from(bytes), reply => this.sendSerial(path, reply))
      },
      close: async () => close(),
    }
  }

  async close(): Promise<void> {
    this.#holders.clear()
  }

  /** The latest 10,000 levels driven on a pin, oldest first, those it was claimed at included. */
  levels(gpio: number): Level[] {
    return this.#levels.get(gpio)?.slice(-REMEMBERED_WRITES) ?? []
  }

  /** As `levels`, for PWM. */
  duties(gpio: number): number[] {
    return this.#duties.get(gpio)?.slice(-REMEMBERED_WRITES) ?? []
  }

  /** Drives an input from outside. The edge is clean, so there is nothing to debounce. */
  setInput(gpio: number, level: Level): void {
    this.#inputs.set(gpio, level)
    this.#holders.get(pinName(gpio))?.onChange?.(level)
  }

  attachChip(bus: number, address: number, chip: SimulatedChip): void {
    this.#chips.set(chipName(bus, address), chip)
  }

  detachChip(bus: number, address: number): void {
    this.#chips.delete(chipName(bus, address))
  }

  attachSerial(path: string, device: SimulatedSerialDevice): void {
    this.#serialDevices.set(path, device)
  }

  /** The port stays, and goes silent, as when a wire comes off. */
  detachSerial(path: string): void {
    this.#serialDevices.delete(path)
  }

  /** Bytes arrive on a port. They are lost if nobody has it open. */
  sendSerial(path: string, bytes: Uint8Array): void {
    this.#holders.get(path)?.onData?.(Buffer.from(bytes))
  }

  #claim(name: string, listeners: Listeners = {}): Hold {
    if (this.#holders.has(name)) throw new HerculesError('PIN_BUSY', texts.inUse({ name }))
    this.#holders.set(name, listeners)
    const held = (): boolean => this.#holders.get(name) === listeners
    return {
      check() {
        if (!held()) throw new HerculesError('CLOSED', texts.released({ name }))
      },
      close: () => {
        if (held()) this.#holders.delete(name)
      },
    }
  }

  #outsideWrite(name: string, value: string): OutsideWrite | undefined {
    return this.#folder === undefined ? undefined : { target: resolve(this.#folder, name), value }
  }

  #keep(name: string, text: string): void {
    if (this.#folder !== undefined) keepPinFile(this.#folder, name, text)
  }
}

function remember<Value>(histories: Map<number, Value[]>, gpio: number, value: Value): void {
  const history = histories.get(gpio) ?? []
  history.push(value)
  histories.set(gpio, history.length < 2 * REMEMBERED_WRITES ? history : history.slice(-REMEMBERED_WRITES))
}
