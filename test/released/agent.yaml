agent: { id: north, name: Северная теплица, timezone: Europe/Moscow }
devices:
  air: { driver: bme280, every: 10m, maxAge: 30m, names: [air, воздух] }
  soil: { driver: ads1115, input: 0, every: 10m, maxAge: 30m, unit: "%", calibrate: [[2.8, 0], [1.2, 100]], names: [soil moisture] }
  pump: { driver: relay, gpio: 17, names: [pump, насос], maxOn: 60s, maxOnPerDay: 100s, minOff: 10m }
  fan: { driver: relay, gpio: 22, names: [fan, вентилятор] }
  mister: { driver: relay, gpio: 23, names: [mister], byModel: allow }
rules:
  dry: { when: soil < 30, then: [{ turnOn: pump, for: 60s }, { alert: The soil is dry }] }
llm: [{ provider: ollama, url: "${MODEL}", model: scripted }]
alerts: { webhook: { url: "${WEBHOOK}" } }
access: { keys: { panel: { capabilities: all, tokensPerDay: 100000 } }, peers: { all: { tokensPerDay: 100000 } } }
mesh: { mdns: false }
hub: { url: "${HUB}" }
mqtt: { url: "${BROKER}" }
garden: { folder: requests, allowed_modes: [search-only, ask-base, consilium] }
telegram: { token: "${BOT_TOKEN}", url: "${BOT}" }
