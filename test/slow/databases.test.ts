import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { PASSWORD, startMariadb, startPostgres } from '../support/databases.ts'
import { startProject } from '../support/project.ts'
import { Checkout, createRepository } from '../support/repository.ts'
import { temporaryFolder } from '../support/sandbox.ts'

const LISTED = [{ file: '.env', variable: 'DATABASE_URL' }]
const nameIn = (checkout: Checkout) => /DATABASE_URL=.*\/(\w+)/.exec(checkout.read('.env'))![1]

async function start(files: Record<string, string>, setup: object = {}) {
  const repo = createRepository({
    '.gitignore': '.env*\n*.db*\n*.log\n',
    '.spinney/worktree.json': JSON.stringify({ databases: LISTED, ...setup }),
  }).write(files)
  const project = await startProject(repo)
  await project.trust()
  return project
}

/** Makes the trash, and whatever else waits to be dropped, 31 days older. */
async function aMonthLater({ spinney }) {
  await spinney.stop()
  const store = new DatabaseSync(join(spinney.home, 'spinney.db'))
  const month = 31 * 24 * 3600_000
  store.exec(
    `UPDATE trash SET deletedAt = deletedAt - ${month}; UPDATE databaseCopies SET dropAt = dropAt - ${month}`,
  )
  store.close()
  await spinney.call('trash.list', {})
}

describe.each([
  ['PostgreSQL', startPostgres],
  ['MariaDB', startMariadb],
])('%s', (_product, startServer) => {
  let server
  let databases = 0
  beforeAll(async () => void (server = await startServer()), 600_000)
  afterAll(() => server.stop())

  function newDatabase() {
    const name = `shop${++databases}`
    server.create(name)
    server.run(
      name,
      `CREATE TABLE orders (item varchar(20)); INSERT INTO orders VALUES ('Größe 修正'); CREATE VIEW items AS SELECT item FROM orders`,
    )
    return { name, copies: () => server.names().filter((one) => one.startsWith(`${name}_`)) }
  }

  test('a copy is made while the app is connected, and follows its worktree through the trash', async () => {
    const { name, copies } = newDatabase()
    const [program, ...args] = server.client(name)
    const app = spawn(program, [...args, ...(program === 'mariadb' ? ['--unbuffered'] : [])])
    onTestFinished(() => void app.kill())
    app.stdin.write(`BEGIN; INSERT INTO orders VALUES ('uncommitted'); SELECT 1;\n`)
    await once(app.stdout, 'data')
    const dotenv = `# local\r\nDATABASE_URL="${server.url(name)}" # why\r\nOTHER=1`
    const project = await start({ '.env': dotenv })
    const { spinney, repo } = project

    const one = await project.create('one')
    const copy = nameIn(one)
    expect(copies()).toEqual([copy])
    expect(one.read('.env')).toBe(dotenv.replace(`/${name}"`, `/${copy}"`))
    server.run(copy, `INSERT INTO orders VALUES ('mine')`)
    expect(server.sql(copy, 'SELECT item FROM items')).toBe('Größe 修正\nmine')
    expect([server.sql(name, 'SELECT item FROM items'), repo.read('.env')]).toEqual(['Größe 修正', dotenv])

    await spinney.json('setup', 'rerun', 'one')
    const restored = await spinney.json('restore', (await spinney.json('remove', 'one')).id)
    expect(nameIn(new Checkout(restored.path))).toBe(copy)
    expect(server.sql(copy, 'SELECT count(*) FROM orders')).toBe('2')

    await spinney.json('remove', 'one')
    server.create(`${name}_by_hand`)
    await aMonthLater(project)
    await expect.poll(copies).toEqual([`${name}_by_hand`])
    expect(server.names()).toContain(name)
    for (const file of readdirSync(spinney.home).filter((file) => /^(spinney|host)\.(db|log)/.test(file)))
      expect(new Checkout(spinney.home).read(file)).not.toMatch(/w0rd/)
  })

  test('a landing migrates a copy of its own, which goes at once', async () => {
    const { name, copies } = newDatabase()
    const log = join(temporaryFolder(), 'log')
    const { spinney, create } = await start(
      { '.env': `DATABASE_URL=${server.url(name)}\n` },
      { migrate: [`cat .env >> ${log}`], checks: ['true'] },
    )
    const one = await create('one')
    one.commit({ 'a.txt': 'a' })
    expect(await spinney.run(['land', 'one'])).toMatchObject({ code: 0 })
    expect(new Checkout('/').read(log).match(/\w+$/gm)).toEqual([
      nameIn(one),
      expect.stringMatching(`^${name}_landing_`),
    ])
    expect(copies()).toEqual([nameIn(one)])
  })

  test('a server that is down fails the worktree, which never names the main checkout’s database', async () => {
    const { name, copies } = newDatabase()
    const { spinney } = await start({ '.env': `DATABASE_URL=${server.url(name)}\n` })
    await server.down()
    const { error } = await spinney.json('new', 'one', '--agent', 'none').finally(server.up)
    expect(error).toMatchObject({
      code: 'database-down',
      message: expect.stringContaining(`:${server.port}`),
    })
    const one = new Checkout((await spinney.json('path', 'one')).path)
    expect(nameIn(one)).not.toBe(name)
    expect(await spinney.json('retry', 'one')).toMatchObject({ state: 'ready' })
    expect(copies()).toEqual([nameIn(one)])
    expect(server.sql(nameIn(one), 'SELECT count(*) FROM orders')).toBe('1')
  })

  test('a name with its parts beside it is copied, and one database that two files name is copied once', async () => {
    const { name, copies } = newDatabase()
    const engine = server.url('').startsWith('mysql') ? 'mysql' : 'pgsql'
    const parts = `DB_CONNECTION=${engine}\nDB_HOST=127.0.0.1\nDB_PORT=${server.port}\nDB_USERNAME=shop\nDB_PASSWORD='${PASSWORD}'\nDB_DATABASE=${name}\n`
    const { create } = await start(
      { '.env': `DATABASE_URL=${server.url(name)}\n`, '.env.local': parts },
      { databases: [...LISTED, { file: '.env.local', variable: 'DB_DATABASE' }] },
    )
    const one = await create('one')
    expect(copies()).toEqual([nameIn(one)])
    expect(one.read('.env.local')).toBe(parts.replace(`DATABASE=${name}`, `DATABASE=${nameIn(one)}`))
  })

  test('the copy of a worktree that Git removed is kept a month, and one that the main checkout took over for good', async () => {
    const { name, copies } = newDatabase()
    const project = await start({ '.env': `DATABASE_URL=${server.url(name)}\n` })
    const [one, two] = [await project.create('one'), await project.create('two')]
    const names = [nameIn(one), nameIn(two)]
    project.repo.write({ '.env': two.read('.env') })
    for (const { path } of [one, two]) project.repo.git('worktree', 'remove', '--force', path)
    await project.spinney.json('list')
    expect(copies()).toEqual(names)
    await aMonthLater(project)
    await expect.poll(async () => (await project.call('host.status', {})).running).toEqual([])
    expect(copies()).toEqual([names[1]])
  })

  test('a worktree keeps to its copy when the main checkout’s file is copied in, changed or deleted', async () => {
    const { name } = newDatabase()
    const dotenv = `DATABASE_URL=${server.url(name)}\nKEY=1\n`
    const run = [{ name: 'worker', steps: ['sleep 600'], portless: true }]
    const { spinney, repo, create } = await start({ '.env': dotenv }, { run })
    const one = await create('one')
    const own = one.read('.env')
    one.write({ '.env': dotenv })
    expect((await spinney.run(['exec', 'one', '--', 'cat', '.env'])).stdout).toBe(own)

    const withOption = (text: string) => text.replace('\n', '?connect_timeout=9\n')
    repo.write({ '.env': withOption(dotenv) })
    await spinney.json('setup', 'rerun', 'one')
    expect(one.read('.env')).toBe(withOption(own))

    rmSync(join(one.path, '.env'))
    expect([(await spinney.json('run', 'one')).error.code, one.has('.env')]).toEqual(['not-prepared', false])
    await spinney.json('setup', 'rerun', 'one')
    expect(one.read('.env')).toBe(withOption(own))
  })

  test('a role that may not make databases is told so, and nothing is left', async () => {
    const { name, copies } = newDatabase()
    const isMysql = server.url('').startsWith('mysql')
    server.sql(
      name,
      isMysql
        ? `CREATE USER reader IDENTIFIED BY '${PASSWORD}'; GRANT ALL ON ${name}.* TO reader`
        : `CREATE ROLE reader LOGIN PASSWORD '${PASSWORD}'`,
    )
    const { spinney } = await start({ '.env': `DATABASE_URL=${server.url(name, 'reader')}\n` })
    const { error } = await spinney.json('new', 'one', '--agent', 'none')
    expect(error).toMatchObject({
      code: 'database-failed',
      hint: expect.stringMatching(/ROLE reader CREATEDB|Grant reader/),
    })
    expect(copies()).toEqual([])
  })
})

test('a database on another machine and Redis are named as shared, and nothing is migrated', async () => {
  const dotenv = 'DATABASE_URL=postgres://app:pw@db.example.invalid/shop\nREDIS_URL=redis://localhost:6379\n'
  const { spinney } = await start({ '.env': dotenv }, { migrate: ['touch migrated.log'] })
  const { code, stdout, stderr } = await spinney.run(['new', 'one', '--agent', 'none'])
  expect(code).toBe(0)
  expect(stderr).toMatch(
    /another machine \(db.example.invalid\)[^]*share the Redis[^]*migrations were not run/,
  )
  const one = new Checkout(stdout.trim())
  expect([one.read('.env'), one.has('migrated.log')]).toEqual([dotenv, false])
})

test('an SQLite file is copied with its log while the app has it open, and comes back whole', async () => {
  const { spinney, repo, create } = await start({}, { include: ['*.db*'], databases: [{ path: 'shop.db' }] })
  const inMain = new DatabaseSync(join(repo.path, 'shop.db'))
  onTestFinished(() => inMain.close())
  inMain.exec(`PRAGMA journal_mode = WAL; CREATE TABLE orders (item); INSERT INTO orders VALUES ('first')`)
  const itemsIn = ({ path }, more = '') => {
    const database = new DatabaseSync(join(path, 'shop.db'))
    database.exec(more)
    const items = database
      .prepare('SELECT item FROM orders')
      .all()
      .map(({ item }) => item)
    database.close()
    return items
  }

  const [one, two] = [await create('one'), await create('two')]
  expect(itemsIn(one, `INSERT INTO orders VALUES ('mine')`)).toEqual(['first', 'mine'])
  inMain.exec(`INSERT INTO orders VALUES ('later')`)
  await spinney.json('setup', 'rerun', 'one')
  for (const name of ['one', 'two']) await spinney.json('restore', (await spinney.json('remove', name)).id)
  expect([itemsIn(one), itemsIn(two), itemsIn(repo)]).toEqual([
    ['first', 'mine'],
    ['first'],
    ['first', 'later'],
  ])
})

test('an SQLite file outside the checkout is copied into the data folder', async () => {
  const path = join(temporaryFolder(), 'shop.db')
  new DatabaseSync(path).exec('CREATE TABLE orders (item)')
  const { spinney, create } = await start({ '.env': `DATABASE_URL=sqlite:///${path}\n` })
  const [, copy] = /sqlite:\/\/\/(.*)/.exec((await create('one')).read('.env'))!
  expect(copy).toContain(spinney.home)
  expect(new DatabaseSync(copy).prepare('SELECT * FROM orders').all()).toEqual([])
})
