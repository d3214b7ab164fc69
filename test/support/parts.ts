/** An open part, found by a member that only it has. */
const partWith = member => runtime => runtime.modules.running.find(part => member in part)

export const fleetOf = partWith('fleet')
export const syncOf = partWith('publications')
export const botOf = partWith('gateway')
