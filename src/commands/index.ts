import { type Command, REMOTE } from '../cli/command.ts'

/** The commands that belong to no module. */
export const COMMANDS: Readonly<Record<string, Command>> = {
  run: {
    usage: '[PROFILE] [--simulate] [--host ADDR] [--port N] [--data DIR]',
    summary: 'Run an agent. PROFILE is a built-in name or a file',
    load: () => import('./run/run-agent.ts'),
  },
  hub: {
    usage: '[PROFILE] [--host ADDR] [--port N] [--data DIR]',
    summary: 'Run a hub',
    load: () => import('./run/run-hub.ts'),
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
  keys: {
    usage: `[add NAME | revoke NAME | rotate [--stdin]] ${REMOTE}`,
    summary: 'Manage API keys, or replace the mesh key',
    load: () => import('./keys.ts'),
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
    load: () => import('./simulate/simulate.ts'),
  },
  'check-model': {
    usage: '[PROFILE] [--json]',
    summary: 'Try each configured model with a live request',
    load: () => import('./check-model.ts'),
  },
  'safe-state': {
    usage: 'PROFILE [--simulate] [--data DIR]',
    summary: 'Drive every output to its safe level and exit',
    load: () => import('./safe-state.ts'),
  },
  report: {
    usage:
      '[--from TIME] [--to TIME] [--channel ID]... [--format html|csv] [--separator comma|semicolon] [--language en|ru] [--out FILE] [--data DIR] [--simulate]',
    summary: 'Write the log as a printable page or CSV; the last seven days by default',
    load: () => import('./report/report.ts'),
  },
  doctor: {
    usage: '[PROFILE] [--simulate] [--data DIR] [--host ADDR] [--json]',
    summary: 'Check the machine, sensors and network, and say how to fix each fault',
    load: () => import('./doctor/command.ts'),
  },
  backup: {
    usage: 'FILE [--force] [--data DIR] [--simulate]',
    summary: 'Save the data folder as one file, even while the agent runs',
    load: () => import('./backup/backup.ts'),
  },
  restore: {
    usage: 'FILE [--data DIR] [--simulate]',
    summary: 'Put a backup in the data folder, keeping what was there',
    load: () => import('./backup/restore.ts'),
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
    load: async () => ({ main: (await import('./update/command.ts')).update }),
  },
  rollback: {
    usage: '[--restore-data]',
    summary: 'Go back to the version before the last update',
    load: async () => ({ main: (await import('./update/command.ts')).rollback }),
  },
}
