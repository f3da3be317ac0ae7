// One queue for all that loads the machine. A place lasts exactly as long as the work that it was lent to.
import { cancelled } from '../../../shared/errors.ts'
import type { HeavyJob, HeavyLoad } from '../../../shared/methods/heavy.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { count } from '../../../shared/text.ts'
import { newId, type Capacity, type Environment } from '../system/index.ts'

const GIB = 2 ** 30
/** Test runners and compilers start a worker for each core, so a few of them fill any machine. */
const CORES_A_JOB = 4
const FEWEST_PLACES = 2
const BYTES_A_JOB = 2 * GIB
const FREE_BYTES_TO_START = GIB
/** Nothing announces that memory has come free. */
const LOOK_AT_MEMORY_MS = 2000
/** A call to Spinney that lasts longer may be waiting for a place itself. */
const LEND_AFTER_MS = 1000

export interface HeavyRequest {
  label: string
  worktree: Pick<Worktree, 'id' | 'projectId' | 'title'> | null
  /** The user is waiting for it. A function, where that can change while it waits. */
  urgent: boolean | (() => boolean)
  signal: AbortSignal
  /** Hears why it waits, each time that changes. */
  onWait?: (why: string) => void
  id?: string
  /** It outlived the last host, so it only has to be counted. */
  runsAlready?: boolean
}

export interface HeavyPlace {
  id: string
  /** For the commands that run in it. A `spinney heavy` among them then needs no second place. */
  env: Environment
}

interface Entry {
  id: string
  request: HeavyRequest
  since: number
  admit: () => void
  /** How many of its calls to Spinney are waiting. */
  lent: number
  told?: string
}

interface Deps {
  capacity: Capacity
  /** 0 for none. */
  usersCap: () => number
  onChange: () => void
}

const isUrgent = ({ request: { urgent } }: Entry): boolean =>
  typeof urgent === 'boolean' ? urgent : urgent()

function describe(entry: Entry): HeavyJob {
  const { label, worktree } = entry.request
  return {
    id: entry.id,
    label,
    projectId: worktree?.projectId ?? null,
    worktreeId: worktree?.id ?? null,
    worktree: worktree?.title ?? null,
    urgent: isUrgent(entry),
    since: entry.since,
  }
}

export class HeavyQueue {
  private readonly deps: Deps
  private readonly running = new Set<Entry>()
  private readonly waiting = new Set<Entry>()
  private nextLook: NodeJS.Timeout | undefined

  constructor(deps: Deps) {
    this.deps = deps
  }

  /** Aborting the signal ends the wait. From then on it is for `work` to heed. */
  async run<Result>(request: HeavyRequest, work: (place: HeavyPlace) => Promise<Result>): Promise<Result> {
    const { signal, id = newId() } = request
    if (signal.aborted) throw cancelled()
    const turn = Promise.withResolvers<void>()
    const entry: Entry = { id, request, since: Date.now(), admit: turn.resolve, lent: 0 }
    const leave = (): void => turn.reject(cancelled())
    signal.addEventListener('abort', leave)
    try {
      if (request.runsAlready) this.admit(entry)
      else this.waiting.add(entry)
      this.review()
      await turn.promise
      return await work({ id, env: { SPINNEY_HEAVY: id } })
    } finally {
      signal.removeEventListener('abort', leave)
      this.waiting.delete(entry)
      this.running.delete(entry)
      this.review()
    }
  }

  /** For a call from a command in that place, which would otherwise keep out the very work that it waits for. */
  async lendingWhile<Result>(placeId: string | undefined, call: () => Promise<Result>): Promise<Result> {
    const holder = [...this.running].find(({ id }) => id === placeId)
    if (!holder) return call()
    let isLent = false
    const timer = setTimeout(() => {
      isLent = true
      holder.lent++
      this.review()
    }, LEND_AFTER_MS)
    try {
      return await call()
    } finally {
      clearTimeout(timer)
      if (isLent) holder.lent--
    }
  }

  load(): HeavyLoad {
    return {
      cap: this.cap(),
      automatic: this.deps.usersCap() === 0,
      shortOfMemory: this.waiting.size > 0 && this.taken() < this.cap(),
      running: [...this.running].map(describe),
      waiting: this.inLine().map(describe),
    }
  }

  /** Call it when the cap, or what the user waits for, has changed. */
  review(): void {
    clearTimeout(this.nextLook)
    for (const entry of this.inLine()) {
      if (!this.hasRoom()) break
      this.admit(entry)
    }
    const { shortOfMemory } = this.load()
    if (shortOfMemory) this.nextLook = setTimeout(() => this.review(), LOOK_AT_MEMORY_MS).unref()
    for (const [ahead, entry] of this.inLine().entries()) {
      const cause = shortOfMemory ? 'Waiting for free memory' : 'Waiting for a free place'
      const why = `${cause}: ${count(this.taken(), 'job')} running, ${ahead === 0 ? 'next in line' : `${ahead} ahead`}`
      if (why !== entry.told) entry.request.onWait?.(why)
      entry.told = why
    }
    this.deps.onChange()
  }

  /** One job always runs, however little memory there is. */
  hasRoom(): boolean {
    if (this.taken() >= this.cap()) return false
    if (this.taken() === 0 || this.deps.usersCap() > 0) return true
    return this.deps.capacity.freeBytes() >= FREE_BYTES_TO_START
  }

  private admit(entry: Entry): void {
    this.waiting.delete(entry)
    this.running.add(entry)
    entry.since = Date.now()
    entry.admit()
  }

  private inLine(): Entry[] {
    return [...this.waiting].sort((first, second) => Number(isUrgent(second)) - Number(isUrgent(first)))
  }

  private cap(): number {
    const { cores, totalBytes } = this.deps.capacity
    const byCores = Math.max(FEWEST_PLACES, Math.round(cores / CORES_A_JOB))
    return this.deps.usersCap() || Math.max(1, Math.min(byCores, Math.round(totalBytes / BYTES_A_JOB)))
  }

  private taken(): number {
    return [...this.running].filter(({ lent }) => lent === 0).length
  }
}
