// npm runs this after installing a checkout's packages, before packing, and in the clone of a Git URL.
import { spawnSync } from 'node:child_process'
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'

// In a global install from Git, npm links its temporary clone into place, and then installs through that link.
const place = join(
  process.env.npm_config_global_prefix ?? '',
  process.platform === 'win32' ? '' : 'lib',
  'node_modules/spinney',
)
const isTemporaryClone = /[\\/]_cacache[\\/]tmp[\\/]git-clone/.test(process.cwd())
if (
  isTemporaryClone &&
  existsSync(place) &&
  lstatSync(place).isSymbolicLink() &&
  realpathSync(place) === realpathSync('.')
) {
  unlinkSync(place)
  mkdirSync(place)
}

// Nor does it give that clone any packages. Installing them runs this script again.
const command = existsSync('node_modules/electron-vite')
  ? 'electron-vite build --logLevel warn'
  : 'npm ci --global=false --location=project --prefix=. --include=dev --no-audit --no-fund'
process.exit(spawnSync(command, { shell: true, stdio: 'inherit' }).status ?? 1)
