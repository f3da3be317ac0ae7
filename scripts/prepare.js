// npm runs this after installing a checkout's packages, before packing, and in the clone of a Git URL.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'

// In a global install from Git, npm gives the clone no packages. Installing them runs this script again.
const command = existsSync('node_modules/electron-vite')
  ? 'npm run build --silent --ignore-scripts'
  : 'npm ci --global=false --location=project --prefix=. --include=dev --no-audit --no-fund'
process.exit(spawnSync(command, { shell: true, stdio: 'inherit' }).status ?? 1)
