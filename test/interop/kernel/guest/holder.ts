// A second process with an active-low pump running on GPIO17 and a door on GPIO27. It closes when its input ends.
import { linuxBoard } from '../../../../src/hardware/board/linux/linux-board.ts'

const board = linuxBoard({ gpio: process.argv[2] })
const pump = await board.output(17, 1)
pump.write(0)
await board.input(27, { pull: 'none', debounceMs: 0, onChange() {} })
process.stdin.on('end', () => board.close()).resume()
console.log('holding')
