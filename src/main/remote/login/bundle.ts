// What another machine gets: this build's programs, and node-pty with the one prebuild that fits it.
import { createHash } from 'node:crypto'
import { cp, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { BUILT_AT_FILE } from '../../../shared/remote.ts'
import { programPath } from '../../platform/system/index.ts'

const programsFolder = (): string => dirname(programPath('bridge'))
const ptyFolder = (): string => dirname(createRequire(import.meta.url).resolve('node-pty/package.json'))

/** The same for two builds of the same source. */
export async function buildId(): Promise<string> {
  const names = (await readdir(programsFolder())).filter((name) => name !== BUILT_AT_FILE).sort()
  const files = [...names.map((name) => join(programsFolder(), name)), join(ptyFolder(), 'package.json')]
  const digest = createHash('sha256').update(names.join('/'))
  for (const content of await Promise.all(files.map((file) => readFile(file)))) digest.update(content)
  return digest.digest('hex').slice(0, 16)
}

export async function bundleTarball(prebuild: string): Promise<Uint8Array> {
  const { create } = await import('tar')
  const folder = await mkdtemp(join(tmpdir(), 'spinney-bundle-'))
  try {
    await cp(programsFolder(), join(folder, 'out', 'main'), { recursive: true })
    for (const part of ['package.json', 'LICENSE', 'lib', join('prebuilds', prebuild)])
      await cp(join(ptyFolder(), part), join(folder, 'node_modules', 'node-pty', part), { recursive: true })
    await writeFile(join(folder, 'package.json'), '{ "type": "module" }\n')
    // With no times, tar cannot object to a clock that is ahead of that machine's.
    const options = { cwd: folder, gzip: true, portable: true, noMtime: true }
    return await buffer(create(options, await readdir(folder)))
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}
