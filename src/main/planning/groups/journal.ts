import { SpinneyError } from '../../../shared/errors.ts'
import { encode, type Store } from '../../platform/store/index.ts'
import { Signal } from '../../platform/system/index.ts'
import type { GroupSpec, GroupState, JournalEntry } from './model.ts'
import { GROUP_RECORD, JOURNAL_RECORD } from './records.ts'
import { apply, replay } from './state.ts'

/** Every group's entries, and the state that they add up to. */
export class Journal {
  /** A group has a new entry, or is gone. */
  readonly changed = new Signal<GroupState>()
  private readonly store: Store
  private readonly states = new Map<string, GroupState>()

  constructor(store: Store) {
    this.store = store
    for (const spec of store.records(GROUP_RECORD, 'SELECT spec AS record FROM groups ORDER BY rowid')) {
      const entries = store
        .all<{ entry: string }>('SELECT entry FROM journal WHERE groupId = ? ORDER BY rowid', spec.id)
        .map(({ entry }) => store.read(JOURNAL_RECORD, entry))
      // With a step missing, the rest would add up to a state that never was.
      if (entries.every((entry) => entry !== undefined)) this.states.set(spec.id, replay(spec, entries))
    }
  }

  all(): GroupState[] {
    return [...this.states.values()]
  }

  find(id: string): GroupState | undefined {
    return this.states.get(id)
  }

  get(id: string): GroupState {
    const group = this.find(id)
    if (group) return group
    throw new SpinneyError('group-not-found', `There is no group ${id}.`, 'Run `spinney status` to see them.')
  }

  create(spec: GroupSpec): GroupState {
    this.store.run('INSERT INTO groups VALUES (?, ?, 0)', spec.id, encode(GROUP_RECORD, spec))
    return this.publish(replay(spec, []))
  }

  record(id: string, entry: JournalEntry): GroupState {
    const next = apply(this.get(id), entry)
    this.store.run('INSERT INTO journal VALUES (?, ?, ?)', id, Date.now(), encode(JOURNAL_RECORD, entry))
    return this.publish(next)
  }

  delete(id: string): void {
    const group = this.get(id)
    this.store.run('DELETE FROM groups WHERE id = ?', id)
    this.states.delete(id)
    this.changed.emit(group)
  }

  /** Tells the next host to go on with these groups without asking. */
  handOver(ids: string[]): void {
    this.store.run(
      'UPDATE groups SET handedOver = id IN (SELECT value FROM json_each(?))',
      JSON.stringify(ids),
    )
  }

  takeHandedOver(): string[] {
    const ids = this.store.all<{ id: string }>('SELECT id FROM groups WHERE handedOver').map(({ id }) => id)
    this.handOver([])
    return ids
  }

  private publish(group: GroupState): GroupState {
    this.states.set(group.id, group)
    this.changed.emit(group)
    return group
  }
}
