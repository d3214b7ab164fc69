drivers: [./tmp105.mjs]
devices:
  pump: { driver: relay, gpio: 17, activeLow: true, names: [pump], maxOn: 10m }
  cellar: { driver: tmp105, every: 2s }
  itself: { driver: ping, host: 127.0.0.1 }
