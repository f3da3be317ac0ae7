import { SpinneyError } from '../../../shared/errors.ts'
import { Api, type Secret } from '../../../shared/methods/secrets.ts'
import { listSome } from '../../../shared/text.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { encode, type RecordFormat } from '../../platform/store/index.ts'
import { KeyedQueue, newId, Signal, type Keychain } from '../../platform/system/index.ts'

const API: RecordFormat<Api> = { what: 'a key’s API rules', schema: Api }

export type StoredSecret = Omit<Secret, 'grants'>
type Deps = Pick<Foundations, 'store' | 'events' | 'lender'> & { keychain: Keychain }
type Change = Pick<Secret, 'name' | 'projectId'> & { value?: string; api?: Api | null; isNew?: boolean }

const SHORT_VALUE = 8
export const account = (id: string): string => `secret:${id}`

function secretNotFound(name: string): SpinneyError {
  return new SpinneyError(
    'secret-not-found',
    `There is no secret named ${name} for this project.`,
    `The user can add it on the Secrets page, or with \`spinney secret set ${name}\`.`,
  )
}

/** Names and rules in the store, values in the keychain. */
export class Vault {
  /** A key was stored or deleted. */
  readonly changed = new Signal<void>()
  private readonly deps: Deps
  private readonly writes = new KeyedQueue()

  constructor(deps: Deps) {
    this.deps = deps
  }

  all(): StoredSecret[] {
    return this.deps.store
      .all<Omit<StoredSecret, 'api'> & { api: string | null }>(
        'SELECT * FROM secrets ORDER BY name, projectId',
      )
      .map((row) => ({ ...row, api: this.deps.store.read(API, row.api) ?? null }))
  }

  /** A project's own secret hides a shared one of the same name. */
  usableBy(projectId: string): StoredSecret[] {
    const all = this.all()
    const own = new Set(all.filter((secret) => secret.projectId === projectId).map(({ name }) => name))
    return all.filter((secret) => secret.projectId === (own.has(secret.name) ? projectId : null))
  }

  find(projectId: string, name: string): StoredSecret {
    const secret = this.usableBy(projectId).find((usable) => usable.name === name)
    if (!secret) throw secretNotFound(name)
    return secret
  }

  exactly(projectId: string | null, name: string): StoredSecret | undefined {
    return this.all().find((secret) => secret.name === name && secret.projectId === projectId)
  }

  /** What an agent is told, if the project has any secret. */
  briefing(projectIds: string[]): string {
    const names = [...new Set(projectIds.flatMap((id) => this.usableBy(id)).map(({ name }) => name))]
    if (names.length === 0) return ''
    return `Spinney keeps these keys, and you never need their values: ${listSome(names, 30)}. Use them through its tools (list_secrets, request_secrets, call_api, run_with_secrets) or \`spinney secret\`. Do not look for a value, or ask the user to paste one.`
  }

  async valueOf({ id, name }: StoredSecret): Promise<string> {
    const value = await this.deps.keychain.get(account(id))
    if (value !== null) return value
    throw new SpinneyError(
      'secret-value-missing',
      `The keychain has no value for ${name}. It may be locked, or the entry was deleted.`,
      `Unlock it, or store the value again with \`spinney secret set ${name}\`.`,
    )
  }

  async checkKeychain(): Promise<void> {
    await this.deps.keychain.get(account('probe'))
  }

  /** Returns warnings. */
  set({ name, projectId, value, api, isNew }: Change): Promise<string[]> {
    const { keychain } = this.deps
    return this.writes.run(name, async () => {
      this.refuseLent({ name, projectId })
      const existing = this.exactly(projectId, name)
      if (existing && isNew)
        throw new SpinneyError(
          'secret-exists',
          `${name} exists already.`,
          'Edit that one, or choose another name.',
        )
      if (!existing && value === undefined) throw secretNotFound(name)
      if (api && !URL.canParse(api.origin))
        throw new SpinneyError(
          'invalid-input',
          `${api.origin} is not an address.`,
          'Correct it, then try again.',
        )
      const id = existing?.id ?? newId()
      if (value !== undefined) await keychain.set(account(id), value)
      const rules = api === undefined ? existing?.api : api
      this.write({ id, name, projectId, api: rules ?? null, updatedAt: Date.now() })
      this.changed.emit()
      return value !== undefined && value.length < SHORT_VALUE
        ? [`${name} is under eight characters. Masking it will hide ordinary text too, which gives it away.`]
        : []
    })
  }

  async delete(id: string): Promise<void> {
    await this.deps.keychain.delete(account(id))
    this.forget(id)
  }

  /** Its name and rules alone. */
  write({ id, name, projectId, api, updatedAt }: StoredSecret): void {
    this.deps.store.run(
      'INSERT INTO secrets VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET (api, updatedAt) = (excluded.api, excluded.updatedAt)',
      id,
      name,
      projectId,
      api && encode(API, api),
      updatedAt,
    )
    this.deps.events.changed('secrets')
  }

  /** Its name and rules alone. */
  forget(id: string): void {
    this.deps.store.run('DELETE FROM secrets WHERE id = ?', id)
    this.deps.events.changed('secrets')
    this.changed.emit()
  }

  /** On another machine, the keys that all projects share are those of the user's own. */
  refuseLent({ name, projectId }: Pick<Secret, 'name' | 'projectId'>): void {
    if (this.deps.lender && projectId === null)
      throw new SpinneyError(
        'lent-secret',
        `${name} would be for all projects, and those keys are kept on your own computer.`,
        'Change it there.',
      )
  }
}
