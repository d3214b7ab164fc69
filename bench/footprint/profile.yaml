# The job that Node-RED's flow does: two sensors read each second, and a fan on a rule.
devices:
  air: { driver: ds18b20, id: 28-0316a2797cff, every: 1s, names: [air temperature] }
  soil: { driver: ads1115, input: 0, every: 1s, unit: "%", calibrate: [[2.8, 0], [1.2, 100]], names: [soil moisture] }
  fan: { driver: relay, gpio: 22, maxOn: 2h }
rules:
  cool-down: { when: air > 28, until: air < 26, hold: fan }
llm:
  - { provider: ollama, url: "${MODEL_URL}", model: scripted }
hub: { url: "${HUB_URL}" }
