// What the window remembers about itself. The host keeps it, so it survives a reload and a restart.
import { create } from 'zustand'
import { hasCode } from '../../shared/errors.ts'
import { toastFailure } from '../ui/toast.ts'
import { desktop, here, on } from './client.ts'
import { untilConnected } from './machines.ts'
import { HERE } from './places.ts'
import { copyDraft, isDraftKey } from './remote-drafts.ts'
import { forgetUnsent, keepUnsent, readUnsent } from './unsent-views.ts'

/** Typing and dragging change a value many times a second. */
const SAVE_EVERY_MS = 200

export const useViews = create<Record<string, string | undefined>>(() => ({}))
/** The tabs of a browser store one unsaved edit for each file, so each shows what the others type. */
const EDIT_KEY = /^board:[^:]+:(draft|base):/
const otherTabs = desktop.inBrowser ? new BroadcastChannel('edits') : undefined
otherTabs?.addEventListener('message', ({ data }) => useViews.setState(data))

const unsaved = new Set<string>()
/** Those of which the host may not have the latest. */
const unconfirmed = new Set<string>()
let pause: ReturnType<typeof setTimeout> | undefined

async function save(key: string): Promise<void> {
  const value = readView(key)
  try {
    await here.call('views.save', { key, value: value ?? null })
  } catch (error) {
    if (!hasCode(error, 'host-lost', 'machine-offline')) return toastFailure(error)
    return void untilConnected(HERE).then(() => saveSoon(key))
  }
  if (readView(key) !== value) return
  unconfirmed.delete(key)
  if (desktop.inBrowser) forgetUnsent(key)
}

/** Resolves once the host has all that was changed here. */
async function flushViews(): Promise<void> {
  clearTimeout(pause)
  pause = unsaved.size > 0 ? setTimeout(flushViews, SAVE_EVERY_MS) : undefined
  const saves = [...unsaved].map(save)
  for (const key of unsaved) void copyDraft(key, () => readView(key))
  unsaved.clear()
  await Promise.all(saves)
}

function saveSoon(key: string): void {
  unsaved.add(key)
  unconfirmed.add(key)
  if (!pause) void flushViews()
}

function keepUnconfirmed(): void {
  for (const key of unconfirmed) keepUnsent(key, readView(key))
}

export async function loadViews(): Promise<void> {
  useViews.setState(await here.call('views.all', {}))
  window.addEventListener('beforeunload', () => void flushViews())
  if (!desktop.inBrowser) return
  for (const [key, value] of readUnsent()) {
    useViews.setState({ [key]: value })
    saveSoon(key)
  }
  // It comes before every unloading, and a phone may end a hidden page without another word.
  document.addEventListener('visibilitychange', keepUnconfirmed)
  window.addEventListener('pagehide', keepUnconfirmed)
}

/** For a board that is back from the trash. What this window still has of it is at least as new. */
export async function loadBoardViews(worktreeId: string): Promise<void> {
  const isMissing = ([key]: [string, string]): boolean =>
    key.startsWith(boardKey(worktreeId)) && readView(key) === undefined
  useViews.setState(Object.fromEntries(Object.entries(await here.call('views.all', {})).filter(isMissing)))
}

function keysOfBoard(worktreeId: string): string[] {
  const isOwn = (key: string): boolean => `${key}:`.startsWith(boardKey(worktreeId, ''))
  return Object.keys(useViews.getState()).filter((key) => isOwn(key) && readView(key) !== undefined)
}

/** Resolves once a worktree's own host has all its unsaved edits. */
export async function flushBoard(worktreeId: string): Promise<void> {
  await flushViews()
  await Promise.all(keysOfBoard(worktreeId).map((key) => copyDraft(key, () => readView(key))))
}

/** For a machine that has just connected. They may have been typed while it was away, before the window was closed. */
export async function copyDraftsTo(machine: string): Promise<void> {
  const drafts = Object.keys(useViews.getState()).filter(isDraftKey)
  if (drafts.length === 0) return
  await untilConnected(machine)
  const { call } = on(machine)
  // By which the window learns whose each is.
  await Promise.all(
    (await call('projects.list', {})).map(({ id }) => call('worktrees.known', { projectId: id })),
  )
  await Promise.all(drafts.map((key) => copyDraft(key, () => readView(key))))
}

/** For a worktree of another machine, whose host cannot do that. Unsaved edits stay for when it is restored. */
export function forgetBoardViews(worktreeId: string): void {
  const keys = keysOfBoard(worktreeId)
  if (!keys.some(isDraftKey)) for (const key of keys) saveView(key, undefined)
}

export function readView(key: string): string | undefined {
  return useViews.getState()[key]
}

/** `atOnce`: it reaches the host before any call that is made next. */
export function saveView(key: string, value: string | undefined, { atOnce = false } = {}): void {
  if (readView(key) === value) return
  useViews.setState({ [key]: value })
  saveSoon(key)
  if (atOnce) void flushViews()
  if (EDIT_KEY.test(key)) otherTabs?.postMessage({ [key]: value })
}

export function useView(key: string): [string, (value: string) => void] {
  return [useViews((views) => views[key] ?? ''), (value) => saveView(key, value || undefined)]
}

/** The key of something that belongs to one board, and is forgotten with its worktree. */
export function boardKey(worktreeId: string, ...parts: string[]): string {
  return ['board', worktreeId, ...parts].join(':')
}
