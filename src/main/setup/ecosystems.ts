export interface Ecosystem {
  lockfiles: string[]
  /** It must mend a copied folder, never wipe it as `npm ci` does. */
  install: string
  /** Ignored folders beside the lockfile that are worth copying. */
  folders: string[]
  /** Files that an install writes. Without one, the times of the folders must do. */
  receipts?: string[]
  /** A copy cannot stand in for installing, as with a Python environment. */
  alwaysInstalls?: boolean
  /** What runs a `package.json` script. */
  runner?: string
  check?: string
}

const NODE_RECEIPTS = ['.package-lock.json', '.modules.yaml', '.yarn-state.yml', '.yarn-integrity'].map(
  (name) => `node_modules/${name}`,
)

const node = (runner: string, lockfiles: string[], folders: string[] = []): Ecosystem => ({
  lockfiles,
  install: `${runner} install`,
  folders: ['node_modules', ...folders],
  receipts: NODE_RECEIPTS,
  runner,
})

export const NPM = node('npm', ['package-lock.json', 'npm-shrinkwrap.json'])

export const ECOSYSTEMS: Ecosystem[] = [
  node('pnpm', ['pnpm-lock.yaml']),
  node('yarn', ['yarn.lock'], ['.yarn/cache', '.yarn/unplugged', '.pnp.cjs', '.pnp.loader.mjs']),
  node('bun', ['bun.lock', 'bun.lockb']),
  NPM,
  { lockfiles: ['Cargo.lock'], install: 'cargo fetch', folders: ['target'], check: 'cargo test' },
  { lockfiles: ['uv.lock'], install: 'uv sync', folders: [], alwaysInstalls: true },
  { lockfiles: ['poetry.lock'], install: 'poetry install', folders: [], alwaysInstalls: true },
  {
    lockfiles: ['go.sum', 'go.mod'],
    install: 'go mod download',
    folders: ['vendor'],
    check: 'go test ./...',
  },
  { lockfiles: ['Gemfile.lock'], install: 'bundle install', folders: ['vendor/bundle', '.bundle'] },
]

/** Pathspecs for every lockfile, at any depth. */
export const LOCKFILE_PATHSPECS = [
  ...ECOSYSTEMS.flatMap(({ lockfiles }) => lockfiles),
  'composer.lock',
  'Podfile.lock',
  'mix.lock',
].map((name) => `:(glob)**/${name}`)
