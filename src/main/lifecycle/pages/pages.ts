// A project's pages on the base and on the branch, and what is wrong with them only on the branch.
import { mkdir } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import { MAX_PAGES } from '../../../shared/limits.ts'
import type { AppStatus } from '../../../shared/methods/apps.ts'
import type { Flag, PageComparison, Shot } from '../../../shared/methods/evidence.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import type { CapturedPage, PageToCapture } from '../../../shared/page-capture.ts'
import { endOf } from '../../../shared/quoting.ts'
import { count, firstLine, listSome } from '../../../shared/text.ts'
import type { Setup } from '../../checkouts/setup/index.ts'
import type { Lender } from '../../platform/lender/index.ts'
import type { Apps } from '../../running/apps/index.ts'
import { takePictures } from './browser.ts'
import { borrowPictures } from './lent-browser.ts'

/** A first start may have to compile the project. */
const START_LIMIT_MS = 65_000

export interface Page {
  app: string
  path: string
}

export type Capture = Shot & { difference: PageComparison['difference'] }

/** Each app's own page, and those that are `named`. A path with no app belongs to the first that has a page. */
export function pagesOf(setup: Setup, named: string[]): Page[] {
  const servers = setup.run.filter(({ portless }) => !portless)
  const usual = servers.find(({ page }) => page !== null) ?? servers[0]
  const own = servers
    .filter(({ page, onRequest }) => page !== null && !onRequest)
    .map(({ name, page }) => ({ app: name, path: `/${page ?? ''}`.replace(/^\/+/, '/') }))
  const more = [...setup.pages, ...named].map((text) => {
    const start = text.indexOf('/')
    const app = start === 0 ? usual : servers.find(({ name }) => name === text.slice(0, start - 1))
    if (app) return { app: app.name, path: text.slice(start) }
    throw new SpinneyError(
      'app-not-found',
      `The setup has no app that could serve the page ${text}.`,
      servers.length > 0
        ? `Choose from ${listSome(servers.map(({ name }) => name))}.`
        : 'Add one under "run".',
    )
  })
  return [...new Map([...own, ...more].map((page) => [`${page.app} ${page.path}`, page])).values()].slice(
    0,
    2 * MAX_PAGES,
  )
}

/** Without what differs from one checkout to the next: ports, the folder, and a dev server's marks. */
function comparable(error: string, scratch: Worktree): string {
  return error
    .replaceAll(scratch.path, '')
    .replaceAll(basename(scratch.path), '')
    .replace(/\b(https?|wss?):\/\/([\w.-]*localhost|127\.0\.0\.1|\[::1\]):\d+/g, '')
    .replace(/\?[tv]=\w+/g, '')
}

async function unserved(
  apps: Apps,
  scratch: Worktree,
  { name, state, exitCode, trouble }: AppStatus,
): Promise<Capture> {
  const why = state === 'exited' ? `${name} exited with code ${exitCode}.` : `${name} did not open its port.`
  const log = endOf(await apps.logs(scratch.id, name, 15).catch(() => ''), 15, 2000)
  const error = comparable(`${trouble?.text ?? why}\n${log}`.trim(), scratch)
  return { status: null, picture: null, blank: false, errors: [error], difference: null }
}

interface CaptureRequest {
  setup: Setup
  grantee: Worktree
  pages: Page[]
  /** For the pictures. */
  folder: string
  signal: AbortSignal
  /** The base's, when this is the branch. */
  earlier?: Capture[]
}

/** Starts a scratch checkout's apps, takes a picture of each page, and stops them. */
export async function capturePagesOf(
  { apps, lender }: { apps: Apps; lender: Lender | null },
  scratch: Worktree,
  { setup, grantee, pages, folder, signal, earlier }: CaptureRequest,
): Promise<Capture[]> {
  const trial = { setup, grantee, limitMs: START_LIMIT_MS }
  const nameOf = (file: string): string => `${basename(folder)}/${basename(file)}`
  await mkdir(folder, { recursive: true })
  try {
    if (setup.run.some(({ onRequest }) => !onRequest))
      await apps.start(scratch.id, undefined, { trial }, signal)
    for (const { name, onRequest } of setup.run)
      if (onRequest && pages.some(({ app }) => app === name))
        await apps.start(scratch.id, name, { trial }, signal)
    const statuses = await apps.list(scratch.id, setup)
    const wanted = pages.map(({ app, path }, index) => {
      const status = statuses.find(({ name }) => name === app)!
      const before = earlier?.[index]?.picture
      const page: PageToCapture = {
        url: new URL(status.url).origin + path,
        file: join(folder, `${index}-${earlier ? 'branch' : 'base'}.png`),
        compare: before
          ? { with: join(folder, basename(before)), file: join(folder, `${index}-difference.png`) }
          : undefined,
      }
      return { status, page }
    })
    const served = wanted.filter(({ status }) => status.state === 'listening').map(({ page }) => page)
    const take = (): Promise<CapturedPage[]> =>
      lender ? borrowPictures(lender, served, signal) : takePictures(served, folder, signal)
    const taken = served.length > 0 ? await take() : []
    return await Promise.all(
      wanted.map(async ({ status, page }) => {
        const captured = taken[served.indexOf(page)]
        if (!captured) return unserved(apps, scratch, status)
        const share = captured.differentShare
        return {
          status: captured.status,
          picture: captured.hasPicture ? nameOf(page.file) : null,
          blank: captured.blank,
          errors: captured.errors.map((error) => comparable(error, scratch)),
          difference: page.compare && share !== null ? { picture: nameOf(page.compare.file), share } : null,
        }
      }),
    )
  } finally {
    await apps.stopAll(scratch.id, setup)
  }
}

const answers = ({ status }: Shot): boolean => status !== null && status < 400
/** A stack's line numbers move with any edit above them. */
const gist = (error: string): string => firstLine(error, Infinity).replace(/:\d+(:\d+)?/g, '')

function faultOf({ base, branch, newErrors }: Omit<PageComparison, 'fault'>): string | null {
  // Where the base cannot be run here at all, the branch is not to blame for doing the same.
  if (base.status === null && branch.status === null) return null
  if (branch.status === null) return 'does not load'
  if (branch.status !== base.status && (branch.status >= 500 || (answers(base) && !answers(branch))))
    return `answers ${branch.status}`
  const errors = newErrors.length > 0 ? `has ${count(newErrors.length, 'new error')}` : ''
  const blank = branch.blank && answers(branch) && !(base.blank && answers(base)) ? 'is blank' : ''
  return [blank, errors].filter(Boolean).join(' and ') || null
}

export function comparePages(
  pages: Page[],
  base: Capture[],
  branch: Capture[],
): { pages: PageComparison[]; flags: Flag[] } {
  const compared = pages.flatMap((page, index) => {
    const [before, after] = [base[index], branch[index]]
    if (!before || !after) return []
    const shotOf = ({ difference, ...shot }: Capture): Shot => shot
    const newErrors = after.errors.filter((error) => !before.errors.some((old) => gist(old) === gist(error)))
    const sides = {
      ...page,
      base: shotOf(before),
      branch: shotOf(after),
      difference: after.difference,
      newErrors,
    }
    return [{ ...sides, fault: faultOf(sides) }]
  })
  const faults = compared
    .filter(({ fault }) => fault)
    .map(({ app, path, fault }) => `${app} at ${path} ${fault}`)
  const detail = `On this branch, ${listSome(faults, 3)}.`
  return { pages: compared, flags: faults.length > 0 ? [{ kind: 'page-broken', files: [], detail }] : [] }
}
