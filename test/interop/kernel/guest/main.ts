// Runs inside the virtual machine, on node:test because tap is too slow to load under emulation.
import './gpio.ts'
import './i2c.ts'
