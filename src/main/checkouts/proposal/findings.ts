import type { Repository } from './repository.ts'

export interface FoundApp {
  name: string
  /** Where its code is. */
  folder: string
  steps: string[]
  stop?: string[]
  /** `page`: for a browser. `api`: a server for other programs. `portless`: a watcher or a worker. */
  kind: 'page' | 'api' | 'portless'
  page?: string
  usualPort?: number
  onRequest?: boolean
}

/** What one detector has found. Each command runs from the root. */
export interface Findings {
  /** Ignored folders, where a copy makes the install shorter and is not itself dearer. */
  include: string[]
  install: string[]
  migrate: string[]
  checks: string[]
  apps: FoundApp[]
  notes: string[]
}

export type Detector = (repository: Repository) => Promise<Partial<Findings>[]>

export function combined(parts: Partial<Findings>[]): Findings {
  const all = (key: Exclude<keyof Findings, 'apps'>): string[] => [
    ...new Set(parts.flatMap((part) => part[key] ?? [])),
  ]
  return {
    include: all('include'),
    install: all('install'),
    migrate: all('migrate'),
    checks: all('checks'),
    notes: all('notes'),
    apps: parts.flatMap((part) => part.apps ?? []),
  }
}

/** An app at the root is `web`; any other is named after its folder. */
export function appNameFor(folder: string): string {
  return folder === '.' ? 'web' : (folder.split('/').at(-1) ?? 'web')
}
