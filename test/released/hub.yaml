agent: { id: hub, name: Farm }
llm: [{ provider: ollama, url: "${MODEL}", model: scripted }]
alerts: { webhook: { url: "${WEBHOOK}" } }
access: { keys: { panel: { tokensPerDay: 100000 } } }
mesh: { mdns: false }
telegram: { token: "${BOT_TOKEN}", url: "${BOT}" }
