import { Connection, isDiskTrouble } from './connection.ts'
import type { DatabaseFile } from './database-file.ts'
import type { Schema } from './schema.ts'

/** The connection in use: the file's own, or a stand-in that answers reads while the file cannot be written. */
export class ActiveConnection {
  readonly #file: DatabaseFile | undefined
  readonly #schemas: readonly Schema[]
  #connection: Connection
  #condition: 'open' | 'detached' | 'damaged'

  /** With no file, everything stays in memory. */
  constructor(file: DatabaseFile | undefined, schemas: readonly Schema[]) {
    this.#file = file
    this.#schemas = schemas
    this.#connection = Connection.inMemory(file ? [] : schemas)
    this.#condition = file ? 'detached' : 'open'
  }

  get connection(): Connection {
    return this.#connection
  }

  get detached(): boolean {
    return this.#condition === 'detached'
  }

  /** Has the next `attach` replace the file. Returns false if the damage was not met in the file itself. */
  noteDamage(): boolean {
    if (this.#condition === 'open') this.#condition = 'damaged'
    return !this.detached
  }

  /** Opens the file, or a new one in its place, unless it is open and sound. Returns whether it did. */
  async attach(): Promise<boolean> {
    const file = this.#file
    if (!file) return false
    // Once the disk has room, an exclusive connection is replaced by one that lets commands read too.
    const makesWay = this.#connection.exclusive && !file.isFull(true)
    if (this.#condition === 'open' && file.exists && !makesWay) return false
    const damaged = this.#condition === 'damaged' && file.exists
    this.#use(Connection.inMemory(this.#schemas), 'detached')
    try {
      // Only a repair is awaited, since a reader would meanwhile take the empty stand-in for the real data.
      const opened = damaged ? undefined : file.open()
      this.#use(opened ?? (await file.replace()), 'open')
      return true
    } catch (error) {
      const readable = isDiskTrouble(error) && file.openToRead()
      if (readable) this.#use(readable, 'detached')
      throw error
    }
  }

  #use(connection: Connection, condition: 'open' | 'detached'): void {
    const previous = this.#connection
    this.#connection = connection
    this.#condition = condition
    previous.close()
  }
}
