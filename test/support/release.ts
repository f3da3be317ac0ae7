import { execFileSync } from 'node:child_process'
import { symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { Checkout } from './repository.ts'
import { temporaryFolder } from './sandbox.ts'

export const ARCHIVE = join(import.meta.dirname, '../fixtures/release-1.tar.gz')
export const MADE_IN = '/tmp/spinney-release-1'

/** Only what ties it to a place and a day is changed: paths, and the times from which things expire. */
function moveHere(database: DatabaseSync, root: string) {
  const columns = database
    .prepare(
      `SELECT t.name AS tableName, c.name FROM sqlite_schema t, pragma_table_info(t.name) c
       WHERE t.type = 'table' AND c.type = 'TEXT'`,
    )
    .all()
  for (const { tableName, name } of columns)
    database
      .prepare(`UPDATE ${tableName} SET "${name}" = replace("${name}", ?1, ?2) WHERE instr("${name}", ?1)`)
      .run(MADE_IN, root)
  const age = Date.now() - Number(database.prepare('SELECT deletedAt FROM trash').get()!.deletedAt)
  database.exec(
    `UPDATE trash SET deletedAt = deletedAt + ${age}; UPDATE secret_grants SET expiresAt = expiresAt + ${age}`,
  )
}

/** What format version 1 wrote; see test/fixtures/make-release-1.ts. */
export function unpackRelease() {
  const root = temporaryFolder()
  execFileSync('tar', ['xzf', ARCHIVE, '--no-same-owner', '-C', root])
  const home = join(root, 'data')
  const database = new DatabaseSync(join(home, 'spinney.db'))
  moveHere(database, root)
  const paths = database.prepare('SELECT path FROM worktrees').all()
  const agents = database.prepare('SELECT record FROM agents').all()
  database.close()
  const repo = new Checkout(join(root, 'shop'))
  repo.git(
    'worktree',
    'repair',
    ...paths.map(({ path }) => String(path)).filter((path) => path !== repo.path),
  )
  symlinkSync(join(import.meta.dirname, '../../node_modules'), join(root, 'program/node_modules'), 'junction')
  writeFileSync(join(root, 'program/package.json'), '{"type": "module"}')
  return {
    home,
    repo,
    terminalHost: join(root, 'program/terminal-host.js'),
    agents: agents.map(({ record }) => JSON.parse(String(record))),
  }
}
