import { createHash } from 'node:crypto'
import type keytar from 'keytar'
import { abortable } from '../../../shared/abortable.ts'
import { messageOf, SpinneyError } from '../../../shared/errors.ts'
import { inParts, type Keychain } from './keychain-parts.ts'

/** A locked keychain shows the user a prompt, and may wait on it for ever. */
const TIME_LIMIT_MS = 60_000

const HOW_TO_GET_ONE =
  process.platform === 'linux'
    ? 'Install libsecret and a Secret Service (gnome-keyring, KWallet or KeePassXC), unlock it, and restart Spinney.'
    : 'Unlock the keychain, and let Spinney use it.'

/** There is no fallback: without one, nothing is stored. */
class SystemKeychain implements Keychain {
  private readonly service: string

  /** Each data folder has entries of its own. */
  constructor(home: string) {
    this.service = `Spinney ${createHash('sha256').update(home).digest('hex').slice(0, 12)}`
  }

  get(account: string): Promise<string | null> {
    return this.use((library) => library.getPassword(this.service, account))
  }

  set(account: string, value: string): Promise<void> {
    return this.use((library) => library.setPassword(this.service, account, value))
  }

  async delete(account: string): Promise<void> {
    await this.use((library) => library.deletePassword(this.service, account))
  }

  private async use<Result>(work: (library: typeof keytar) => Promise<Result>): Promise<Result> {
    try {
      // Loaded on first use: it links libsecret, and Spinney must start without that.
      const { default: library } = await import('keytar')
      return await abortable(work(library), AbortSignal.timeout(TIME_LIMIT_MS))
    } catch (error) {
      throw new SpinneyError(
        'no-keychain',
        `The system keychain is missing or locked: ${messageOf(error).split('\n')[0]}`,
        HOW_TO_GET_ONE,
      )
    }
  }
}

export function openKeychain(home: string): Keychain {
  const keychain = new SystemKeychain(home)
  return process.platform === 'win32' ? inParts(keychain) : keychain
}
