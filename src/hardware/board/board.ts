/** An electrical level. What it means for a device is the driver's business. */
export type Level = 0 | 1

export type Pull = 'up' | 'down' | 'none'

/** A write that another process can make: to the file at a path, or to the GPIO line behind a descriptor. */
export interface OutsideWrite {
  readonly target: string | number
  readonly value: string
}

export interface OutputLine {
  /** How the keeper restores the level that the line was claimed at. A line that is only in memory has none. */
  readonly safeWrite?: OutsideWrite | undefined
  /** This is synchronous, so that nothing can queue ahead of a move to the safe level. */
  write(level: Level): void
  /** Gives the line up without changing its level, as far as the kernel allows. */
  close(): void
}

export interface InputOptions {
  readonly pull: Pull
  readonly debounceMs: number
  readonly onChange: (level: Level) => void
}

export interface InputLine {
  read(): Level
  close(): void
}

export interface PwmOptions {
  readonly gpio: number
  readonly frequencyHz: number
  /** The share of each period spent high, 0 to 1, from the moment the line is claimed. */
  readonly duty: number
}

export interface PwmLine {
  readonly safeWrite?: OutsideWrite | undefined
  write(duty: number): void
  close(): void
}

export interface I2cDevice {
  /** Register access uses SMBus block transfers (at most 32 bytes), which every adapter serves. */
  readRegisters(register: number, length: number): Promise<Buffer>
  writeRegisters(register: number, bytes: Uint8Array): Promise<void>
  /** Plain transfers, for chips that take commands rather than registers. */
  read(length: number): Promise<Buffer>
  write(bytes: Uint8Array): Promise<void>
  close(): Promise<void>
}

export interface SerialOptions {
  readonly path: string
  /** Always 8 data bits, no parity, one stop bit. */
  readonly baudRate: number
  readonly onData: (bytes: Buffer) => void
}

export interface SerialLine {
  write(bytes: Uint8Array): Promise<void>
  close(): Promise<void>
}

/** What kernel drivers publish under `/sys`: 1-Wire, IIO and hwmon. Errors carry the kernel's `code`. */
export interface KernelFiles {
  read(path: string): Promise<string>
  /** The names in a folder; empty if there is no such folder. */
  list(path: string): Promise<string[]>
  realPath(path: string): Promise<string>
}

/**
 * The hardware, real or simulated. Pins have BCM numbers.
 * What is missing or forbidden is a `HerculesError` that says what to enable.
 */
export interface Board {
  readonly simulated: boolean
  readonly files: KernelFiles
  /** Claims a line already at `level`, in one step. */
  output(gpio: number, level: Level): Promise<OutputLine>
  input(gpio: number, options: InputOptions): Promise<InputLine>
  pwm(options: PwmOptions): Promise<PwmLine>
  i2c(bus: number, address: number): Promise<I2cDevice>
  serial(options: SerialOptions): Promise<SerialLine>
  /** Releases whatever is still claimed. */
  close(): Promise<void>
}
