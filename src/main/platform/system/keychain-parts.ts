import { newId } from './ids.ts'

export interface Keychain {
  get: (account: string) => Promise<string | null>
  set: (account: string, value: string) => Promise<void>
  delete: (account: string) => Promise<void>
}

/** What Windows' Credential Manager takes in one entry. */
const MOST_BYTES = 2560
const MARK = 'spinney-parts:'

const partsNamedBy = (account: string, head: string | null): string[] => {
  const [id, count] = head?.startsWith(MARK) ? head.slice(MARK.length).split(':') : []
  return Array.from({ length: Number(count ?? 0) }, (_part, index) => `${account} ${id} ${index}`)
}

/** Keeps a longer value in several entries. The first names the others and is written last, so no value is ever half new. */
export function inParts(keychain: Keychain): Keychain {
  async function replace(account: string, change: () => Promise<void>): Promise<void> {
    const old = partsNamedBy(account, await keychain.get(account))
    await change()
    for (const part of old) await keychain.delete(part)
  }

  async function write(account: string, value: string): Promise<void> {
    if (Buffer.byteLength(value) <= MOST_BYTES && !value.startsWith(MARK)) return keychain.set(account, value)
    const parts =
      Buffer.from(value)
        .toString('base64')
        .match(new RegExp(`.{1,${MOST_BYTES}}`, 'g')) ?? []
    const head = `${MARK}${newId()}:${parts.length}`
    for (const [index, name] of partsNamedBy(account, head).entries())
      await keychain.set(name, parts[index] ?? '')
    await keychain.set(account, head)
  }

  return {
    async get(account) {
      const head = await keychain.get(account)
      if (!head?.startsWith(MARK)) return head
      const parts = await Promise.all(partsNamedBy(account, head).map((name) => keychain.get(name)))
      return parts.includes(null) ? null : Buffer.from(parts.join(''), 'base64').toString()
    },
    set: (account, value) => replace(account, () => write(account, value)),
    delete: (account) => replace(account, () => keychain.delete(account)),
  }
}
