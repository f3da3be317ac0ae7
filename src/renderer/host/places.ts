// Which machine a place is on. Ids are random, and the window has each from a host, so it notes who told it.

/** The name of the machine that the window is on. Any other has the name that the user gave it. */
export const HERE = ''

const PLACE_KEYS = ['projectId', 'worktreeId', 'agentId', 'terminalId', 'groupId', 'threadId'] as const
const ID_KEY = /^id$|Ids?$/

/** What names a place, and so a machine. */
export type Placed =
  | { [Key in (typeof PLACE_KEYS)[number]]: Record<Key, string> }[(typeof PLACE_KEYS)[number]]
  | { worktreeIds: string[] }

const machines = new Map<string, string>()

/** Notes every id in what another machine has said. */
export function learnPlaces(machine: string, said: unknown, key: string = ''): void {
  if (typeof said === 'string') {
    if (ID_KEY.test(key)) machines.set(said, machine)
  } else if (Array.isArray(said)) {
    for (const each of said) learnPlaces(machine, each, key)
  } else if (typeof said === 'object' && said !== null) {
    for (const [name, value] of Object.entries(said)) learnPlaces(machine, value, name)
  }
}

export function machineOf(place: Placed | null | undefined): string {
  const ids: Partial<Record<(typeof PLACE_KEYS)[number], string>> & { worktreeIds?: string[] } = place ?? {}
  const id = PLACE_KEYS.map((key) => ids[key]).find(Boolean) ?? ids.worktreeIds?.[0]
  return machines.get(id ?? '') ?? HERE
}

/** For a sentence. */
export function machineLabel(place: Placed): string {
  const machine = machineOf(place)
  return machine === HERE ? 'this machine' : machine
}
