import type { Decision } from '../../../access/approvals.ts'
import { checkImportable, type Item, linkTo, oneLine, proposalIdOf } from '../protocol/item.ts'
import { clipped } from '../../../base/clipped.ts'
import { IMPORTED } from '../protocol/link.ts'
import { DAY } from '../../../base/duration.ts'
import { codeOf, HerculesError } from '../../../base/errors.ts'
import { type Binding, readBundle } from '../../skill-packages/api.ts'
import { callHub } from './hub-client.ts'
import type { LoadedParts } from './parts.ts'
import { itemOf, type Proposal, ProposalTable, type Row, type State } from './proposal-table.ts'
import { skillFields } from './publisher.ts'
import { readersInBase } from '../audiences.ts'
import { texts } from '../texts.ts'
import { joined } from '../../../base/texts.ts'
import type { Message } from '../../../base/messages.ts'

const EXPIRES_AFTER_MS = 14 * DAY
/** Proposals are limited so that they do not crowd out urgent approvals, such as a pump's. */
const MAX_PENDING = 20

export interface Offer {
  readonly item: Item
  readonly reason: string
  readonly viaHub: boolean
  /** This is set when a person makes the offer, so an item that was rejected before is proposed again. */
  readonly again?: boolean
}

/** What others offer this agent. A proposal holds all that it would import, and changes nothing until accepted. */
export class ImportProposals {
  readonly #parts: LoadedParts
  readonly #table: ProposalTable
  readonly #accepting = new Set<string>()

  constructor(parts: LoadedParts) {
    this.#parts = parts
    this.#table = new ProposalTable(parts)
  }

  list(): Proposal[] {
    return this.#table.list()
  }

  get(id: string): Proposal & { item: Item } {
    const row = this.#table.row(id)
    return { ...this.#table.view(row), item: itemOf(row) }
  }

  get pendingCount(): number {
    return this.#table.pending().length
  }

  knows(item: Item): boolean {
    return this.#table.find(proposalIdOf(item)) !== undefined
  }

  /** The same content is one proposal, however often it comes. */
  async receive({ item: given, reason, viaHub, again }: Offer): Promise<Proposal> {
    const { store, clock, timeline, packages } = this.#parts
    const [item, id] = [this.#checked(given), proposalIdOf(given)]
    // A skill is tested first, so that the owner is never asked about one that cannot work here.
    const devices = item.kind === 'skill' ? await packages.rehearse(item.bundle) : {}
    const fresh: Row = {
      id,
      link: linkTo(item),
      state: 'pending',
      viaHub: Number(viaHub),
      reason: oneLine(reason),
      item: JSON.stringify(item),
      receivedAt: Math.round(clock.now()),
      decidedAt: null,
      expiresSteady: Math.round(timeline.steady()) + EXPIRES_AFTER_MS,
      devices: JSON.stringify(devices),
    }
    const replaced = await store.commit(() => {
      const known = this.#table.find(id)
      if (known && !this.#mayReturn(known, again)) return []
      const older = this.#table.pending().filter(row => row.link === fresh.link)
      if (this.pendingCount - older.length >= MAX_PENDING)
        throw new HerculesError(
          'TOO_MANY',
          `${MAX_PENDING} proposals wait for the owner. Offer it again later.`,
        )
      for (const row of older) this.#table.mark(row, 'replaced')
      this.#table.put(fresh)
      return older
    })
    for (const row of replaced) this.#parts.approvals.withdraw('import', row.id)

    const row = this.#table.row(id)
    if (this.#table.stateOf(row) !== 'pending') return this.#table.view(row)
    if (this.#isWaived(item)) return this.decide(id, 'approve')
    await this.#askOwner(row)
    return this.#table.view(row)
  }

  async decide(id: string, decision: Decision): Promise<Proposal> {
    const row = this.#table.row(id)
    const [state, wanted] = [this.#table.stateOf(row), decision === 'approve' ? 'accepted' : 'rejected']
    if (state === wanted) return this.#table.view(row)
    if (state === 'withdrawn') throw noLongerShared(row)
    if (state !== 'pending' || this.#accepting.has(id)) {
      const now = state === 'pending' ? 'being accepted' : state
      throw new HerculesError('ALREADY_DECIDED', texts.decided({ state: now }))
    }
    this.#accepting.add(id)
    try {
      await (decision === 'approve' ? this.#accept(row) : this.#close(row, 'rejected'))
    } finally {
      this.#accepting.delete(id)
    }
    return this.#table.view(this.#table.row(id))
  }

  /** Drops what its publisher withdrew, and asks again for an approval that a power cut lost. */
  async review(): Promise<void> {
    for (const row of this.#table.pending()) {
      if (await this.#wasWithdrawn(row)) await this.#close(row, 'withdrawn')
      else if (this.#table.row(row.id).state === 'pending') await this.#askOwner(row)
    }
  }

  /** The publisher alone cannot waive approval, and nobody can for a skill that switches or prompts a model. */
  #isWaived({ kind, bundle, requires_approval, source_agent }: Item): boolean {
    const { config, packages } = this.#parts
    if (requires_approval || !config().autoAccept.includes(source_agent)) return false
    return kind === 'lesson' || (!packages.inspect(bundle).switchesOutputs && !hasPrompt(bundle))
  }

  async #accept(row: Row): Promise<void> {
    const { packages, publications } = this.#parts
    const item = itemOf(row)
    if (await this.#wasWithdrawn(row)) {
      await this.#close(row, 'withdrawn')
      throw noLongerShared(row)
    }
    if (item.kind === 'skill') await packages.install(item.bundle, { devices: devicesOf(row) })
    await this.#close(row, 'accepted', () => {
      if (item.kind === 'lesson') this.#parts.itemStore.put(item, readersInBase(item, false))
      // The hub is not told of what did not come through it.
      if (row.viaHub)
        publications.put(IMPORTED, row.link, { source: item.source_agent, id: item.id, proposal: row.id })
    })
  }

  /** If the hub cannot be reached the item counts as not withdrawn, and the owner's decision stands. */
  async #wasWithdrawn({ viaHub, link }: Row): Promise<boolean> {
    if (!viaHub) return false
    return callHub(this.#parts.link, 'get_shared', { skill_id: link }).then(
      () => false,
      (error: unknown) => codeOf(error) === 'NOT_FOUND',
    )
  }

  async #close(row: Row, state: State, alsoChange?: () => void): Promise<void> {
    await this.#parts.store.commit(() => {
      alsoChange?.()
      this.#table.mark(row, state)
    })
    this.#parts.approvals.withdraw('import', row.id)
  }

  async #askOwner(row: Row): Promise<void> {
    const { approvals, timeline } = this.#parts
    const { kind, title } = itemOf(row)
    const summary = texts.import({
      kind,
      link: row.link,
      id: row.id,
      title: JSON.stringify(clipped(title, 100)),
    })
    await approvals.request({
      kind: 'import',
      summary: kind === 'skill' ? joined([summary, trialOf(row)], '. ') : summary,
      subject: row.id,
      ttlMs: Math.round(row.expiresSteady - timeline.steady()),
    })
  }

  /** A skill is described by its own bundle, whatever its sender says of it. */
  #checked(item: Item): Item {
    if (item.source_agent === this.#parts.agentId)
      throw new HerculesError('CONFLICT', 'This agent is its source, so there is nothing to import.')
    checkImportable(item)
    return item.kind === 'skill'
      ? { ...item, ...skillFields(this.#parts.packages.inspect(item.bundle)) }
      : item
  }

  #mayReturn(known: Row, again = false): boolean {
    const state = this.#table.stateOf(known)
    if (state !== 'accepted') return state === 'rejected' ? again : state !== 'pending'
    const item = itemOf(known)
    if (item.kind === 'skill') return again
    return JSON.stringify(this.#parts.itemStore.get(item.source_agent, item.id)) !== known.item
  }
}

function noLongerShared(row: Row): HerculesError {
  return new HerculesError('EXPIRED', texts.noLongerShared({ source: itemOf(row).source_agent }))
}

function devicesOf(row: Row): Binding {
  return JSON.parse(row.devices) as Binding
}

function trialOf(row: Row): Message {
  const bound = Object.entries(devicesOf(row)).map(([need, id]) => texts.bound({ id, need }))
  return texts.passed({ bound })
}

function hasPrompt(bundle: unknown): boolean {
  return readBundle(bundle).files['prompt.md'] !== undefined
}
