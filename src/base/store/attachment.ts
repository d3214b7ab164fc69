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

  /** Has the next `attach` replace the file. False if it is not the file's own connection that met the damage. */
  noteDamage(): boolean {
    if (this.#condition === 'open') this.#condition = 'damaged'
    return !this.detached
  }

  /** Opens the file, or a new one in its place, unless it is open and sound. Says whether it had to. */
  async attach(): Promise<boolean> {
    const file = this.#file
    if (!file) return false
    // Once there is room, an exclusive connection makes way for one that commands can read beside.
    const makesWay = this.#connection.exclusive && !file.isFull(true)
    if (this.#condition === 'open' && file.exists && !makesWay) return false
    const damaged = this.#condition === 'damaged' && file.exists
    this.#use(Connection.inMemory(this.#schemas), 'detached')
    try {
      // Only a repair may wait. Whoever read the empty stand-in meanwhile would take it for the record.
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
