// Ruby, Go and Rust.
import { posix } from 'node:path'
import { shellWord, within, withVariable } from '../setup/index.ts'
import { appNameFor, type Detector, type Findings, type FoundApp } from './findings.ts'
import { portIn, type Repository } from './repository.ts'
import { OWN_PORT } from './servers.ts'

const GO_SERVER = /ListenAndServe|gin\.(Default|New)\(|echo\.New\(|fiber\.New\(/
const RUST_SERVER = /^(axum|actix-web|rocket|warp|poem)\b/m
const ADDRESS = /(?:"[\w.]*:|PORT"[^]{0,80}?")(\d{4,5})"/

/** Runs `detect` for each folder that has the manifest, but for those inside one that covers them. */
function forEach(
  manifest: string,
  nested: 'too' | 'covered',
  detect: (repository: Repository, folder: string) => Promise<Partial<Findings>>,
): Detector {
  return (repository) => {
    const folders = repository.packagesWith([manifest])
    const chosen = nested === 'covered' && folders.includes('.') ? ['.'] : folders
    return Promise.all(chosen.map((folder) => detect(repository, folder)))
  }
}

export const detectRuby = forEach('Gemfile', 'too', async (repository, folder) => {
  const common = {
    include: ['vendor/bundle', '.bundle', 'config/master.key', 'config/database.yml'].map((name) =>
      posix.join(folder, name),
    ),
    install: [within(folder, 'bundle install')],
  }
  const rspec = repository.has(folder, 'spec') && /rspec/.test(await repository.text(folder, 'Gemfile'))
  const checks = rspec ? [within(folder, 'bundle exec rspec')] : []
  if (!repository.has(folder, 'bin/rails')) return { ...common, checks }
  const databases = await repository.text(folder, 'config/database.yml')
  const isOnServer = /adapter:\s*(postg|mysql|trilogy)/.test(databases)
  const isFixed = isOnServer && !/^DATABASE_URL\s*=/m.test(await repository.text(folder, '.env'))
  return {
    ...common,
    apps: [
      {
        name: appNameFor(folder),
        folder,
        kind: 'page',
        steps: [within(folder, `bin/rails server --port ${OWN_PORT}`)],
        usualPort: 3000,
      },
    ],
    migrate: databases && !isFixed ? [within(folder, 'bin/rails db:prepare')] : [],
    checks: rspec || !repository.has(folder, 'test') ? checks : [within(folder, 'bin/rails test')],
    notes: isFixed
      ? [
          'config/database.yml names a database on a server, so all worktrees share it and no migration is run. Put DATABASE_URL in a dotenv file to give each a copy.',
        ]
      : [],
  }
})

export const detectGo = forEach('go.mod', 'too', async (repository, folder) => {
  const sources = repository.below(folder, /(?<!_test)\.go$/)
  const server = await repository.search(sources, GO_SERVER)
  const mains = repository.below(folder, /^(cmd\/[^/]+\/)?main\.go$/).map(posix.dirname)
  const serving =
    mains.length === 1
      ? mains
      : mains.filter((main) => /(server|api|web|app)$/.test(main) || server?.file.startsWith(`${main}/`))
  const usualPort =
    (await repository.dotenvPort(folder)) ?? portIn(ADDRESS.exec(server?.match.input ?? '')?.[1])
  const apps = (server ? serving : []).map((main): FoundApp => ({
    name: appNameFor(main),
    folder,
    kind: 'api',
    steps: [within(folder, `go run ${shellWord(`./${posix.relative(folder, main)}`)}`)],
    usualPort,
  }))
  return {
    include: [posix.join(folder, 'vendor')],
    install: [within(folder, 'go mod download')],
    checks: [within(folder, 'go test ./...')],
    apps,
  }
})

export const detectRust = forEach('Cargo.toml', 'covered', async (repository, folder) => {
  const apps: FoundApp[] = []
  for (const manifest of repository.below(folder, /^(?!.*examples\/)(.*\/)?Cargo\.toml$/)) {
    const crate = posix.dirname(manifest)
    const framework = RUST_SERVER.exec(await repository.text(manifest))?.[1]
    if (!framework || !repository.has(crate, 'src/main.rs')) continue
    const command = framework === 'rocket' ? withVariable('ROCKET_PORT', OWN_PORT, 'cargo run') : 'cargo run'
    const usualPort =
      (await repository.dotenvPort(crate)) ??
      portIn(ADDRESS.exec(await repository.text(crate, 'src/main.rs'))?.[1])
    apps.push({
      name: appNameFor(crate),
      folder: crate,
      kind: 'api',
      steps: [within(crate, command)],
      usualPort,
    })
  }
  // Even a plain copy of `target` is far quicker than compiling the dependencies again.
  return {
    include: [posix.join(folder, 'target')],
    install: [within(folder, 'cargo fetch')],
    checks: [within(folder, 'cargo test')],
    apps,
  }
})
