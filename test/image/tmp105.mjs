// The one I²C thermometer that QEMU can put on a Pi's bus.
export default ({ defineDriver }) =>
  defineDriver({
    name: 'tmp105',
    type: 'sensor',
    options: {},
    claims: () => [{ type: 'i2c', bus: 1, address: 0x48 }],
    readings: () => ({ temperature: { quantity: 'temperature', unit: '°C', range: [-40, 125] } }),
    async open(_, { board }) {
      const chip = await board.i2c(1, 0x48)
      return {
        read: async () => ({ temperature: (await chip.readRegisters(0, 2)).readInt16BE() / 256 }),
        close: () => chip.close(),
      }
    },
  })
