import { expect } from '@playwright/test'
import { Checkout } from '../../test/support/repository.ts'
import { test } from '../support/spinney.ts'
import { sh, usePythonTools } from './support/tools.ts'

const COMPOSE = `name: shop
services:
  web:
    build: .
    container_name: shop-web
    ports: ["127.0.0.1:\${WEB_PORT:-8080}:80", "9000-9001:9000-9001/udp", "7000"]
    volumes: [data:/data]
  cache:
    image: redis
    ports: [{ target: 6379, published: 6379 }]
volumes:
  data: { name: shop-data }
`

test('Compose, in any shell, resolves each worktree to its own names and ports', async ({ spinney }) => {
  await usePythonTools(spinney)
  const main = spinney
    .repository({ '.gitignore': '.env\n', 'compose.yaml': COMPOSE })
    .write({ '.env': 'WEB_PORT=8088\nREDIS_URL=redis://localhost:6379\n' })
  const resolved = async (path: string) => {
    const { name, services, volumes } = JSON.parse(
      await sh(spinney, path, 'docker-compose config --format json'),
    )
    const ports = [...services.web.ports, ...services.cache.ports]
    return {
      names: [name, services.web.container_name, volumes.data.name],
      ports,
      published: ports.flatMap(({ published }) => Number(published) || []),
    }
  }
  const inMain = await resolved(main.path)
  await spinney.cli(main, 'setup', 'propose', '--save')

  for (const branch of ['red', 'green']) {
    const { id, path, ports } = await spinney.cli(main, 'new', branch, '--agent', 'none')
    const own = await resolved(path)
    expect(own.names).toEqual([`shop-${id}`, `shop-web-${id}`, `shop-data-${id}`])
    expect(own.published).toEqual([0, 51, 52, 53].map((offset) => ports.first + offset))
    expect(own.ports.map(({ published, ...rest }) => rest)).toEqual(
      inMain.ports.map(({ published, ...rest }) => rest),
    )
    expect(new Checkout(path).read('.env')).toContain(`REDIS_URL=redis://localhost:${ports.first + 53}\n`)
    await spinney.cli(main, 'restore', (await spinney.cli(main, 'remove', branch)).id)
    expect((await resolved(path)).names).toEqual(own.names)
  }
  expect(await resolved(main.path)).toEqual(inMain)
})

test('mise loads a worktree’s own file if it equals the trusted one, and nothing that it loaded elsewhere', async ({
  spinney,
}) => {
  await usePythonTools(spinney)
  Object.assign(spinney.env, { MISE_OFFLINE: '1', MISE_DISABLE_UPDATE_WARNING: '1' })
  const main = spinney.repository({ 'mise.toml': '[env]\nHERE = "{{config_root}}"\nPLAIN = "1"\n' })
  const activated = await sh(
    spinney,
    main.path,
    'mise trust; eval "$(mise activate bash)"; eval "$(mise hook-env --shell bash)"; node -p "JSON.stringify(process.env)"',
  )
  Object.assign(spinney.env, JSON.parse(activated))
  const loaded = async () =>
    (
      await spinney.product.run(['exec', 'one', '--', 'sh', '-c', 'echo $HERE $PLAIN'], { cwd: main.path })
    ).stdout.trim()

  const { path } = await spinney.cli(main, 'new', 'one', '--agent', 'none')
  expect(await loaded()).toBe(`${path} 1`)

  // Another file at the same path does not come into the earlier one's trust.
  new Checkout(path, spinney.env).commit({ 'mise.toml': '[env]\nHERE = "changed"\n' })
  await spinney.cli(main, 'remove', 'one')
  const again = await spinney.product.run(['new', 'one', '--agent', 'none'], { cwd: main.path })
  expect([again.stdout.trim(), again.stderr, await loaded()]).toEqual([
    path,
    expect.stringContaining('mise trust'),
    '',
  ])
  await sh(spinney, path, 'mise trust')
  expect(await loaded()).toBe('changed')
})
