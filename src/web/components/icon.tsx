import type { VNode } from 'preact'

const RING = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z'
const DROP = 'M12 3c3.5 4 6 7.2 6 11a6 6 0 0 1-12 0c0-3.8 2.5-7 6-11z'

/** Strokes on a 24 by 24 grid. */
const PATHS = {
  home: 'M4 11l8-7 8 7v9h-5.5v-6h-5v6H4z',
  history: 'M4 4v16h16M8 15l4-5 3 3 5-7',
  chat: 'M4 5h16v11H10l-4 4v-4H4z',
  approvals: 'M4 13l2.5-8h11l2.5 8v6H4zM4 13h5l1 2.5h4l1-2.5h5',
  alerts: 'M6 17v-6a6 6 0 0 1 12 0v6M4 17h16M10 20.5h4',
  rules: 'M13 3L5 13.5h6L10 21l9-11h-6.5z',
  skills: 'M11 4l2 6 6 2-6 2-2 6-2-6-6-2 6-2zM19 3v4M17 5h4',
  memory: 'M6 4h12v17l-6-4.5L6 21z',
  wiring: 'M7 7h10v10H7zM10 3v4M14 3v4M10 17v4M14 17v4M3 10h4M3 14h4M17 10h4M17 14h4',
  reports: 'M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h6',
  simulation: 'M9 3h6M10 3v6l-5.5 11h15L14 9V3M7.5 15h9',
  fleet: 'M4 4h16v6.5H4zM4 13.5h16V20H4zM8 7.2h0M8 16.8h0',
  map: 'M10 3h4v4h-4zM3 17h4v4H3zM17 17h4v4h-4zM12 7v5M5 17v-5h14v5',
  traces: 'M4 6h9M8 12h9M13 18h7',
  'skill-use': 'M6 20v-7M12 20V4M18 20V9',
  lessons: 'M12 6c-2-1.5-5-1.5-8-1v13c3-.5 6-.5 8 1 2-1.5 5-1.5 8-1V5c-3-.5-6-.5-8 1v13',
  proposals: 'M21 3L3 10.5l7.5 3 3 7.5zM10.5 13.5L21 3',
  more: 'M4 7h16M4 12h16M4 17h16',
  left: 'M14.5 6l-6 6 6 6',
  right: 'M9.5 6l6 6-6 6',
  close: 'M6 6l12 12M18 6L6 18',
  check: 'M5 12.5l4.5 4.5L19 7.5',
  warning: 'M12 4l9.5 16h-19zM12 10v4.5M12 17.2h0',
  refused: `${RING}M5.7 5.7l12.6 12.6`,
  search: 'M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5L20 20',
  download: 'M12 4v11M7.5 10.5L12 15l4.5-4.5M5 20h14',
  pump: DROP,
  valve: 'M3 10v9l18-9v9zM12 14.5V6M8.5 6h7',
  humidifier: `${DROP}M9.5 14.5a2.5 2.5 0 0 0 2.5 2.5`,
  fan: 'M3 9h10a2.5 2.5 0 1 0-2.5-2.5M3 13h15.5a2.5 2.5 0 1 0-2.5-2.5M3 17h9a2 2 0 1 1-2 2',
  heater: 'M7 4c-3 5 3 11 0 16M12 4c-3 5 3 11 0 16M17 4c-3 5 3 11 0 16',
  cooler: 'M12 3v18M4.2 7.5l15.6 9M4.2 16.5l15.6-9M9.5 4.5L12 7l2.5-2.5M9.5 19.5L12 17l2.5 2.5',
  light: 'M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4',
  switch: 'M12 3v8M7 6.5a7.5 7.5 0 1 0 10 0',
}

export type IconName = keyof typeof PATHS

export function iconOfOutput(kind: string): IconName {
  return Object.hasOwn(PATHS, kind) ? (kind as IconName) : 'switch'
}

/** Screen readers skip an icon, since its words are next to it or in its button's label. */
export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  )
}
