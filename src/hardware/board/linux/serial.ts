/** Serial ports through serialport. */
import { accessSync, constants } from 'node:fs'
import { codeOf, HerculesError, messageOf } from '../../../base/errors.ts'
import type { SerialLine, SerialOptions } from '../board.ts'
import { explain, optionalModule } from './failures.ts'
import { serialFile } from './header.ts'
import type { Host } from './host.ts'
import { texts } from '../texts.ts'

export async function openSerial(host: Host, options: SerialOptions): Promise<SerialLine> {
  const { baudRate, onData } = options
  const path = serialFile(host, options.path)
  try {
    accessSync(path, constants.R_OK | constants.W_OK)
  } catch (error) {
    throw failure(error, path)
  }
  const { SerialPort } = await optionalModule('serialport', 'A serial port', import('serialport'))
  const port = new SerialPort({ path, baudRate, autoOpen: false })
  const call = (start: (done: (error?: Error | null) => void) => void): Promise<void> =>
    new Promise((resolve, reject) => start(error => (error ? reject(failure(error, path)) : resolve())))

  // A failed port closes itself, and the next write reports it. An unheard error would end the process.
  port.on('error', () => {})
  await call(done => port.open(done))
  port.on('data', onData)
  return {
    async write(bytes) {
      // serialport would hold the bytes until the port opened again, which it never does.
      if (!port.isOpen) throw new HerculesError('SERIAL_LOST', texts.portLost({ path }))
      await call(done => port.write(Buffer.from(bytes), done))
    },
    async close() {
      if (port.isOpen) await call(done => port.close(done))
    },
  }
}

function failure(cause: unknown, path: string): HerculesError {
  if (codeOf(cause) === 'ENOENT')
    return new HerculesError('SERIAL_MISSING', texts.noPort({ path }), { cause })
  // serialport's errors have words but no code.
  if (/cannot lock|busy/i.test(messageOf(cause)))
    return new HerculesError('SERIAL_BUSY', texts.portBusy({ path }), { cause })
  return explain(cause, { path, group: 'dialout' })
}
