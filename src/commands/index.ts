export interface Command {
  readonly usage: string
  readonly summary: string
  /** A command loads only what it needs. `main` resolves to the exit status. */
  load(): Promise<{ main(args: string[]): Promise<number> }>
}

const REMOTE = '[--url URL] [--fingerprint HEX] [--data DIR] [--json]'

export const COMMANDS: Readonly<Record<string, Command>> = {
  run: {
    usage: '[PROFILE] [--simulate] [--host ADDR] [--port N] [--data DIR]',
    summary: 'Run an agent. PROFILE is a built-in name or a file',
    load: () => import('./run/command.ts'),
  },
  hub: {
    usage: '[PROFILE] [--host ADDR] [--port N] [--data DIR]',
    summary: 'Run a hub',
    load: () => import('./run/hub-command.ts'),
  },
  demo: {
    usage: '[--port N] [--data DIR]',
    summary: 'Run a simulated greenhouse, fridge, closet and hub on this machine only',
    load: () => import('./demo/command.ts'),
  },
  ask: {
    usage: `[TEXT] [--all] ${REMOTE}`,
    summary: 'Ask an agent in English or Russian; with no TEXT, a prompt',
    load: () => import('./ask.ts'),
  },
  approvals: {
    usage: `[approve ID | reject ID] ${REMOTE}`,
    summary: 'List what waits for the owner, or decide it',
    load: () => import('./approvals.ts'),
  },
  rules: {
    usage: `[show ID | remove ID] ${REMOTE}`,
    summary: 'List the rules, or show or remove one that was proposed in words',
    load: () => import('../modules/spoken-rules/command.ts'),
  },
  facts: {
    usage: `[add TEXT | share ID | unshare ID | forget ID] ${REMOTE}`,
    summary: 'List what the agent remembers, or share a fact with trusted agents',
    load: () => import('../modules/memory/command.ts'),
  },
  peers: {
    usage: `[approve ID FINGERPRINT | revoke ID | forget ID | explain TEXT] ${REMOTE}`,
    summary: 'List the other agents, trust or revoke one, or see where a sentence would go',
    load: () => import('../modules/mesh/peers-command.ts'),
  },
  keys: {
    usage: `[add NAME | revoke NAME | rotate [--stdin]] ${REMOTE}`,
    summary: 'Manage API keys, or replace the mesh key',
    load: () => import('./keys.ts'),
  },
  skills: {
    usage: `[list | show NAME | new NAME [--prompt] | test NAME | export NAME [--out FILE]
  | import FILE [--device NEED=ID]... [--replace] | rollback NAME [VERSION] | remove NAME]
  ${REMOTE}`,
    summary: 'Write, test, share and roll back skill packages',
    load: () => import('../modules/skill-packages/command.ts'),
  },
  reflect: {
    usage: REMOTE,
    summary: 'Show what went well and badly lately, and what to do about it',
    load: () => import('../modules/reflection/command.ts'),
  },
  feedback: {
    usage: `good | bad [TRACE_ID] ${REMOTE}`,
    summary: 'Mark an answer as good or bad; by default, your last',
    load: () => import('../modules/reflection/feedback-command.ts'),
  },
  trace: {
    usage: `ID ${REMOTE}`,
    summary: "Show a request's whole path through the mesh",
    load: () => import('../modules/mesh/trace-command.ts'),
  },
  fleet: {
    usage: REMOTE,
    summary: "List a hub's agents, with their last contact, queues, losses and alerts",
    load: () => import('../modules/hub/command.ts'),
  },
  check: {
    usage: 'PROFILE [--json]',
    summary: 'Report every problem in a profile',
    load: () => import('./check.ts'),
  },
  simulate: {
    usage: `PROFILE [--days N | --for DURATION] [--start TIME] [--all] [--json]
  [--set "CHANNEL=VALUE [at WHEN] [for DURATION]"]...
  [--fault "unplug CHANNEL | stuck CHANNEL | dead OUTPUT | dry OUTPUT [at WHEN] [for DURATION]"]...
  [--fault "power-cut | clock-jump -1h [at WHEN] [for DURATION]"]...
  [--csv FILE [--column NAME=CHANNEL[:UNIT]]... [--dates dmy|mdy|ymd] [--decimal point|comma]
    [--made-up CHANNEL]... [--timezone ZONE] [--max-gap DURATION] [--encoding NAME]]`,
    summary: 'Show what a profile would switch and alert, over simulated days or recorded readings',
    load: () => import('./simulate/command.ts'),
  },
  'check-model': {
    usage: '[PROFILE] [--json]',
    summary: 'Try each configured model with a live request',
    load: () => import('./check-model.ts'),
  },
  'safe-state': {
    usage: 'PROFILE [--simulate] [--data DIR]',
    summary: 'Drive every output to its safe level and exit',
    load: () => import('./safe-state/command.ts'),
  },
  discover: {
    usage: '[--host ADDR] [--wait DURATION] [--json]',
    summary: 'List the agents on the LAN',
    load: () => import('../modules/mesh/discover-command.ts'),
  },
  report: {
    usage:
      '[--from TIME] [--to TIME] [--channel ID]... [--format html|csv] [--separator comma|semicolon] [--out FILE] [--data DIR] [--simulate]',
    summary: 'Write the log as a printable page or CSV; the last seven days by default',
    load: () => import('./report/command.ts'),
  },
  doctor: {
    usage: '[PROFILE] [--simulate] [--data DIR] [--host ADDR] [--json]',
    summary: 'Check the machine, sensors and network, and say how to fix each fault',
    load: () => import('./doctor/command.ts'),
  },
  backup: {
    usage: 'FILE [--force] [--data DIR] [--simulate]',
    summary: 'Save the data folder as one file, even while the agent runs',
    load: () => import('./backup/command.ts'),
  },
  restore: {
    usage: 'FILE [--data DIR] [--simulate]',
    summary: 'Put a backup in the data folder, keeping what was there',
    load: () => import('./backup/restore-command.ts'),
  },
  init: {
    usage: '[--out FILE] [--force]',
    summary: "Ask a few questions, make the keys, and write a card's set-up file or a new profile",
    load: () => import('./setup/init-command.ts'),
  },
  setup: {
    usage: 'FILE [--dry-run] [--root DIR]',
    summary: 'Apply a first-boot file: Wi-Fi, name, profile and keys',
    load: () => import('./setup/command.ts'),
  },
  update: {
    usage: 'FILE [--sha256 HEX]',
    summary: 'Install a newer package, and go back by itself if that fails',
    load: () => import('./update/command.ts'),
  },
  rollback: {
    usage: '[--restore-data]',
    summary: 'Go back to the version before the last update',
    load: () => import('./update/rollback-command.ts'),
  },
  telegram: {
    usage: `[pair | unpair CHAT] ${REMOTE}`,
    summary: 'List the paired Telegram chats, or pair or unpair one',
    load: () => import('../modules/telegram/command.ts'),
  },
  garden: {
    usage: `[METHOD [ARGUMENT]... [--NAME VALUE]...] [--hub] ${REMOTE}`,
    summary: 'Publish, search and import lessons, and ask other agents; with no METHOD, list the methods',
    load: () => import('../modules/garden/command.ts'),
  },
}
