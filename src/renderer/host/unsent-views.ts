// A browser may close a page while its connection is down. What the host has not got by then waits in the browser's
// own storage, for the next page.
const PREFIX = 'unsent:'

export function keepUnsent(key: string, value: string | undefined): void {
  localStorage.setItem(PREFIX + key, JSON.stringify(value ?? null))
}

export function forgetUnsent(key: string): void {
  localStorage.removeItem(PREFIX + key)
}

export function readUnsent(): [key: string, value: string | undefined][] {
  return Object.entries<string>(localStorage)
    .filter(([name]) => name.startsWith(PREFIX))
    .map(([name, value]) => [name.slice(PREFIX.length), JSON.parse(value) ?? undefined])
}
