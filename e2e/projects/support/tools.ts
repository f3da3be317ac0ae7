import { exec } from 'node:child_process'
import { once } from 'node:events'
import { createReadStream, mkdirSync, readdirSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import { basename, join } from 'node:path'
import { promisify } from 'node:util'
import { installerSettings, nodeTools, pythonTools } from '../../../scripts/project-tools.js'
import { startMariadb, startPostgres } from '../../../test/support/databases.ts'
import { Checkout } from '../../../test/support/repository.ts'
import { temporaryFolder } from '../../../test/support/sandbox.ts'
import type { Desktop } from '../../support/spinney.ts'

function linkPrograms({ root }: Desktop, folder: string, names: string[]) {
  for (const name of names) symlinkSync(join(folder, name), join(root, 'bin', name))
}

export function useNodeTools(spinney: Desktop) {
  linkPrograms(spinney, nodeTools(), [
    'pnpm',
    'yarn',
    'bun',
    'create-better-t-stack',
    'create-vite',
    'express',
  ])
  Object.assign(spinney.env, installerSettings())
}

/** Python and its installers, with a package index on loopback. Returns the index's address. */
export async function usePythonTools(spinney: Desktop) {
  const tools = pythonTools()
  const wheels = join(tools, 'wheels')
  const index = createServer(({ url = '' }, response) => {
    if (url.endsWith('.whl')) return createReadStream(join(wheels, basename(url))).pipe(response)
    const prefix = `${basename(url).replaceAll('-', '_')}-`
    const links = readdirSync(wheels)
      .filter((name) => name.startsWith(prefix))
      .map((name) => `<a href="/${name}">${name}</a>`)
    response
      .writeHead(links.length > 0 ? 200 : 404, { 'content-type': 'text/html' })
      .end(`<!DOCTYPE html>${links.join('')}`)
  }).listen(0, '127.0.0.1')
  await once(index, 'listening')
  spinney.afterwards.push(() => index.close().closeAllConnections())
  const url = `http://127.0.0.1:${index.address().port}/simple`
  linkPrograms(spinney, join(tools, 'bin'), [
    'python3',
    'python3.12',
    'uv',
    'poetry',
    'mise',
    'docker-compose',
    'django-admin',
  ])
  Object.assign(spinney.env, {
    PIP_INDEX_URL: url,
    PIP_DISABLE_PIP_VERSION_CHECK: '1',
    UV_DEFAULT_INDEX: url,
    UV_PYTHON_DOWNLOADS: 'never',
    POETRY_KEYRING_ENABLED: 'false',
  })
  return url
}

export async function useServer(spinney: Desktop, engine: 'postgres' | 'mariadb') {
  const server = await (engine === 'postgres' ? startPostgres() : startMariadb())
  spinney.afterwards.push(server.stop)
  server.create('shop')
  return server
}

/** Runs shell text as the user would. Never synchronously: the package index answers from this process. */
export async function sh({ env }: Desktop, cwd: string, script: string) {
  return (
    await promisify(exec)(`set -e\n${script}`, { cwd, env, shell: '/bin/bash', maxBuffer: 1e8 })
  ).stdout.trim()
}

/** A new repository named `shop`, made by `script` in its parent folder. Nothing is committed yet. */
export async function scaffold(spinney: Desktop, script: string = '') {
  const parent = temporaryFolder()
  await sh(spinney, parent, `exec </dev/null\n${script}`)
  const checkout = new Checkout(join(parent, 'shop'), spinney.env)
  mkdirSync(checkout.path, { recursive: true })
  checkout.git('init', '-q')
  return checkout
}

export function replaceIn(checkout: Checkout, file: string, from: string | RegExp, to: string) {
  const text = checkout.read(file)
  if (text.replace(from, to) === text) throw new Error(`${file} does not hold ${from}`)
  checkout.write({ [file]: text.replace(from, to) })
}
