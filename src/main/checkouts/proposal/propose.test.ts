import { expect, test } from 'vitest'
import { createRepository } from '../../../../test/support/repository.ts'
import { createGit } from '../../../../test/support/git.ts'
import { NativeFile } from '../setup/native-format.ts'
import { proposeSetup } from './propose.ts'

const IGNORED = 'node_modules\n.env\n.venv\ndist\ntarget\nvendor\n.claude/\n'
const NPM_INSTALL = 'npm install --no-save --prefer-offline --no-audit --no-fund'
const VITE_PORT = '--port $SPINNEY_PORT --strictPort'
const manifest = (scripts: object, more = {}) => JSON.stringify({ scripts, ...more })

async function propose(
  files: Record<string, string> | ((root: string) => Record<string, string>),
  imported = [],
) {
  const checkout = createRepository({ '.gitignore': IGNORED })
  checkout.commit(typeof files === 'function' ? files(checkout.path) : files)
  const loginEnvironment = async () => process.env as never
  const deps = { git: createGit(), loginEnvironment, keyFiles: { imported: () => imported } }
  const { draft, notes } = await proposeSetup(deps, { id: 'p', path: checkout.path })
  expect(NativeFile.safeParse(draft).error).toBeUndefined()
  const apps = Object.fromEntries(
    draft.run.map(({ name, steps, usualPort }) => [name, [steps.join('\n'), usualPort]]),
  )
  return { ...draft, notes, apps, copies: draft.include.map(({ path }) => path) }
}

test.each([
  ['package-lock.json', NPM_INSTALL, true],
  ['yarn.lock', 'yarn install', true],
  ['pnpm-lock.yaml', 'pnpm install --prefer-offline', false],
  ['bun.lock', 'bun install', false],
  ['no-lockfile', NPM_INSTALL, true],
])('with %s it always installs, and copies only where that pays', async (lockfile, install, copies) => {
  const files = {
    'package.json': '\ufeff{}',
    [lockfile]: '',
    'node_modules/a/.env': '',
    '.claude/settings.local.json': '',
    'test/a/package.json': '{}',
  }
  expect(await propose(files)).toMatchObject({
    setup: [install],
    copies: ['.claude/settings.local.json', ...(copies ? ['node_modules'] : [])],
  })
})

test.each([
  [{ dev: 'vite' }, { web: [`npm run dev -- ${VITE_PORT}`, 5173] }],
  [
    { dev: 'npm run gen && npm run next', next: 'cross-env A=1 next dev -p 4000' },
    { web: ['npm run dev -- -- --port $SPINNEY_PORT', 4000] },
  ],
  [{ start: 'react-scripts start' }, { web: ['npm run start', 3000] }],
  [
    {
      dev: 'run-p dev:*',
      'dev:site': 'astro dev',
      'dev:css': 'tailwindcss --watch',
      'dev:api': 'node api.js',
    },
    {
      site: ['npm run dev:site -- --port $SPINNEY_PORT', 4321],
      api: ['npm run dev:api', 4100],
      css: ['npm run dev:css', undefined],
    },
  ],
  [
    { dev: 'concurrently -k -n a,b "vite" "nodemon api.js"' },
    {
      vite: [`npm exec --no -- vite ${VITE_PORT}`, 5173],
      nodemon: ['npm exec --no -- nodemon api.js', 4100],
    },
  ],
  [{ dev: 'npm run dev' }, { web: ['npm run dev', 4100] }],
])('the apps of the scripts %j', async (scripts, apps) => {
  expect(
    (await propose({ 'package.json': manifest(scripts), 'api.js': 'app.listen(process.env.PORT || 4100)' }))
      .apps,
  ).toEqual(apps)
})

test('a workspace gives each app, builds its libraries, and migrates without the task runner', async () => {
  const proposal = await propose((root) => ({
    'package.json': manifest({
      dev: 'turbo run dev',
      'db:migrate': 'turbo run db:migrate',
      lint: 'eslint --fix',
    }),
    'pnpm-workspace.yaml': 'packages: ["apps/*", "packages/**", "!**/old"]',
    'apps/my web/package.json': manifest({ dev: 'vite', test: 'vitest' }, { dependencies: { ui: '*' } }),
    'apps/my web/vite.config.ts': 'export default { server: { port: 3001 } }',
    'apps/my web/src/api.ts': 'fetch("http://localhost:3000/orders")',
    'apps/my web/.env': 'VITE_API=http://localhost:3000/v1\nDOCS=http://localhost:30000\n',
    'apps/api/package.json': manifest({ dev: 'tsx watch src/main.ts' }, { dependencies: { hono: '*' } }),
    'apps/api/.env': `PORT=3000\nCORS=http://127.0.0.1:3001\nFILES=${root}/files\nDATABASE_URL=postgres://a:secret@localhost/shop\nCACHE=redis://localhost:6379\nHOOK=http://a:secret@localhost:3000`,
    'packages/ui/package.json': manifest(
      { build: 'tsup', dev: 'tsup --watch' },
      { name: 'ui', main: './dist/index.js' },
    ),
    'packages/db/package.json': manifest({ 'db:migrate': 'prisma migrate dev' }),
    'packages/db/prisma/migrations/1/migration.sql': '',
  }))
  expect(proposal).toMatchObject({
    apps: {
      'my-web': [`(cd 'apps/my web' && pnpm run dev ${VITE_PORT})`, 3001],
      api: ['(cd apps/api && pnpm run dev)', 3000],
      ui: ['(cd packages/ui && pnpm run dev)', undefined],
    },
    setup: ['pnpm install --prefer-offline', '(cd packages/ui && pnpm run build)'],
    migrate: ['(cd packages/db && pnpm exec prisma migrate deploy)'],
    checks: [`(cd 'apps/my web' && pnpm run test)`],
    databases: [{ file: 'apps/api/.env', variable: 'DATABASE_URL' }],
    notes: [
      expect.stringMatching(/^HOOK .* password/),
      expect.stringMatching(/share the Redis/),
      expect.stringMatching(/api.ts names port 3000/),
    ],
  })
  expect(proposal.dotenv).toEqual({
    'apps/api/.env': {
      PORT: '${SPINNEY_RUN_API_PORT}',
      CORS: 'http://127.0.0.1:${SPINNEY_RUN_MY_WEB_PORT}',
      FILES: '${SPINNEY_WORKTREE_PATH}/files',
    },
    'apps/my web/.env': { VITE_API: 'http://${SPINNEY_HOST}:${SPINNEY_RUN_API_PORT}/v1' },
  })
  expect(JSON.stringify(proposal)).not.toContain('secret')
})

test.each([
  ['on another machine', 'postgres://db.example.com/shop', []],
  ['kept as a secret', 'postgres://localhost/shop', [{ file: '.env', name: 'DATABASE_URL' }]],
])('a database %s is never migrated', async (_how, url, imported) => {
  expect(
    await propose(
      { 'package.json': manifest({ migrate: 'knex migrate:latest' }), '.env': `DATABASE_URL=${url}` },
      imported,
    ),
  ).toMatchObject({
    databases: [],
    migrate: [],
    notes: [expect.stringContaining('share the database'), expect.stringContaining('No migration')],
  })
})

test.each([
  [
    'Nx',
    {
      'package.json': '{}',
      'nx.json': '{}',
      'apps/shop/project.json': '{"name": "shop", "projectType": "application"}',
      'apps/shop/vite.config.ts': '',
      'apps/api/project.json': '{"name": "api", "targets": {"serve": {"executor": "@nx/js:node"}}}',
      'apps/shop-e2e/project.json': '{"name": "shop-e2e"}',
    },
    {
      apps: {
        shop: ['npm exec --no -- nx run shop:serve --port $SPINNEY_PORT', 4200],
        api: ['npm exec --no -- nx run api:serve', 3000],
      },
    },
  ],
  [
    'Rails',
    {
      Gemfile: '',
      'bin/rails': '',
      'test/a_test.rb': '',
      'config/database.yml': 'adapter: sqlite3',
      'Procfile.dev': 'web: bin/rails server\ncss: bin/rails tailwindcss:watch\n',
    },
    {
      setup: ['bundle install'],
      migrate: ['bin/rails db:prepare'],
      checks: ['bin/rails test'],
      apps: {
        web: ['bin/rails server --port $SPINNEY_PORT', 3000],
        css: ['bin/rails tailwindcss:watch', undefined],
      },
    },
  ],
  [
    'Rails on a server',
    { Gemfile: '', 'bin/rails': '', 'config/database.yml': 'adapter: postgresql' },
    { migrate: [], notes: [expect.stringContaining('share it')] },
  ],
  [
    'Go',
    { 'go.mod': '', 'cmd/server/main.go': 'http.ListenAndServe(":8080", nil)', 'cmd/tool/main.go': '' },
    {
      setup: ['go mod download'],
      checks: ['go test ./...'],
      apps: { server: ['go run ./cmd/server', 8080] },
    },
  ],
  [
    'Cargo',
    {
      'Cargo.toml': '[workspace]',
      'api/Cargo.toml': '[dependencies]\naxum = "1"',
      'api/src/main.rs': 'bind("0.0.0.0:3000")',
      'target/a': '',
    },
    {
      copies: ['target'],
      setup: ['cargo fetch'],
      checks: ['cargo test'],
      apps: { api: ['(cd api && cargo run)', 3000] },
    },
  ],
  [
    'a Procfile',
    { Procfile: 'release: ./migrate\nweb: ./serve -p $PORT\r\n' },
    { apps: { web: ['./serve -p $PORT', undefined] } },
  ],
  [
    'Python in a folder',
    { 'api/requirements.txt': 'fastapi\npytest', 'api/main.py': 'api = FastAPI()', 'api/test_a.py': '' },
    {
      checks: ['(cd api && ./.venv/bin/python -m pytest)'],
      apps: {
        api: ['(cd api && ./.venv/bin/python -m uvicorn main:api --reload --port $SPINNEY_PORT)', 8000],
      },
    },
  ],
  [
    'Django with a database in its settings',
    {
      'requirements.txt': '',
      'manage.py': '',
      'a/settings.py': 'DATABASES = {\n"ENGINE": "django.db.backends.postgresql",\n"NAME": "shop"}',
    },
    { migrate: [], notes: [expect.stringContaining('share it')] },
  ],
  [
    'Compose beside an app',
    {
      'package.json': manifest({ dev: 'next dev' }),
      'compose.yaml':
        'services:\n  db: {image: postgres, ports: ["5432:5432"]}\n  cache: {image: redis, ports: ["6379:6379"]}',
      '.env': 'DATABASE_URL=postgres://localhost:5432/shop\nREDIS_URL=redis://localhost:6379',
    },
    {
      compose: 'compose.yaml',
      dotenv: { '.env': { REDIS_URL: 'redis://localhost:${SPINNEY_COMPOSE_PORT_6379}' } },
      databases: [{ variable: 'DATABASE_URL' }],
      run: [{ name: 'web' }, { name: 'compose', steps: ['docker compose up'], portless: true }],
      notes: [],
    },
  ],
  [
    'broken manifests',
    {
      'package.json': '[',
      'pnpm-workspace.yaml': 'a: [',
      'pyproject.toml': '=',
      'compose.yaml': 'services: [',
    },
    { run: [], notes: [expect.stringContaining('compose.yaml')] },
  ],
])('%s', async (_what, files, expected) => {
  expect(await propose(files)).toMatchObject(expected)
})

test.each([
  ['drizzle/.gitkeep', 'npm run db:push'],
  ['drizzle/0000_start.sql', 'npm run db:migrate'],
])('with %s, the schema is brought up to date by `%s`', async (file, command) => {
  const scripts = { 'db:push': 'drizzle-kit push', 'db:migrate': 'drizzle-kit migrate' }
  expect((await propose({ 'package.json': manifest(scripts), [file]: '' })).migrate).toEqual([command])
})
