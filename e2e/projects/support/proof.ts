import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect } from '@playwright/test'
import { Checkout } from '../../../test/support/repository.ts'
import type { Desktop } from '../../support/spinney.ts'

type Urls = Record<string, string>

export interface Project {
  main: Checkout
  /** The main checkout's ignored files that must stay as they are. */
  ignored: string[]
  /** Makes the checkout's code say `name`, and adds a migration that makes the table `made_by_<name>`. */
  edit: (checkout: Checkout, name: string) => unknown
  /** What the page shows, and what the API behind it answers. In the main checkout both say `original`. */
  visit: (urls: Urls) => Promise<string[]>
  tables: (checkout: Checkout) => string[]
}

const NAMES = ['red', 'green', 'blue']

export async function get(base: string, path: string = '', headers = {}) {
  const response = await fetch(new URL(path, base), { headers })
  const text = await response.text()
  expect(response.status, text).toBe(200)
  return text
}

export function sqliteTables({ path }: Checkout, file: string) {
  const database = new DatabaseSync(join(path, file))
  const names = database
    .prepare('SELECT name FROM sqlite_master')
    .all()
    .map(({ name }) => name as string)
  database.close()
  return names
}

/** Those of the database that the checkout's own dotenv file names. */
export function serverTables(server, checkout: Checkout, file: string) {
  const [, name] = /DATABASE_URL=.*\/(\w+)/.exec(checkout.read(file))!
  return server
    .sql(name, `SELECT table_name FROM information_schema.tables WHERE table_schema IN ('public', '${name}')`)
    .split('\n')
}

export const own = (tables: string[]) =>
  tables.filter((name) => /^(made_by_\w+|from_main)$/.test(name)).sort()

async function run(spinney: Desktop, main: Checkout, name: string): Promise<Urls> {
  let apps
  await expect(async () => {
    apps = await spinney.cli(main, 'run', name)
    expect(apps.map(({ name, state, trouble }) => [name, state, trouble])).toEqual(
      apps.map(({ name }) => [name, 'listening', null]),
    )
  }).toPass({ timeout: 120_000 })
  for (const { port, listensOn } of apps) expect(listensOn).toContain(port)
  return Object.fromEntries(apps.map(({ name, url }) => [name, url]))
}

/** With the main checkout running on its own ports and data, three worktrees run at once, each on its own. */
export async function proveThreeAtOnce(spinney: Desktop, { main, ignored, edit, visit, tables }: Project) {
  const stateOfMain = () => [
    main.git('status', '--porcelain'),
    ...ignored.map((file) => main.read(file)),
    tables(main),
  ]
  const inMain = await run(spinney, main, 'main')
  expect(await visit(inMain)).toEqual(['original', 'original'])
  const before = stateOfMain()

  const running = []
  for (const name of NAMES) {
    const checkout = new Checkout((await spinney.cli(main, 'new', name, '--agent', 'none')).path, spinney.env)
    expect(checkout.git('status', '--porcelain')).toBe('')
    await edit(checkout, name)
    await spinney.cli(main, 'setup', 'rerun', name)
    running.push({ name, checkout, urls: await run(spinney, main, name) })
  }
  for (const { name, checkout, urls } of running) {
    expect(await visit(urls)).toEqual([name, name])
    expect(own(tables(checkout))).toEqual(['from_main', `made_by_${name}`])
  }
  expect(await visit(inMain)).toEqual(['original', 'original'])
  expect(own(tables(main))).toEqual(['from_main'])
  expect(stateOfMain()).toEqual(before)
  for (const name of ['main', ...NAMES]) await spinney.cli(main, 'stop', name)
}

/** Saves the proposal unedited, and proves it both ways. */
export async function proveProposal(spinney: Desktop, project: Project) {
  await spinney.cli(project.main, 'setup', 'propose', '--save')
  await proveThreeAtOnce(spinney, project)
  expect(await spinney.cli(project.main, 'setup', 'verify')).toMatchObject({ ok: true })
}
