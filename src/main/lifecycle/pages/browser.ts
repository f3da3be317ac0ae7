// Starts Spinney's own Electron with no window, as the browser that takes the pictures.
import { existsSync } from 'node:fs'
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import {
  CAPTURE_FLAG,
  PAGE_LIMIT_MS,
  type CapturedPage,
  type CaptureJob,
  type PageToCapture,
} from '../../../shared/page-capture.ts'
import { endOf } from '../../../shared/quoting.ts'
import { outputOf, programPath, runProgram, type Environment } from '../../platform/system/index.ts'

const START_LIMIT_MS = 30_000

async function electronCommand(): Promise<string[]> {
  const root = join(dirname(programPath('headless')), '..', '..')
  const finder = join(root, 'scripts', 'print-electron.js')
  // The packaged app has no scripts, and this very program is its Electron.
  if (!existsSync(finder)) return [process.execPath]
  const program = process.versions.electron
    ? process.execPath
    : await outputOf([process.execPath, finder, '--installed'])
  if (program) return [program, root]
  throw new SpinneyError(
    'no-browser',
    'Electron is not installed yet.',
    'Open the app once, which installs it.',
  )
}

/** `folder` gets the browser's own files for as long as it runs. */
export async function takePictures(
  pages: PageToCapture[],
  folder: string,
  signal: AbortSignal,
  proxy?: number,
): Promise<CapturedPage[]> {
  const command = await electronCommand()
  const profile = await mkdtemp(join(folder, 'browser-'))
  const job: CaptureJob = { pages, proxy, profile, resultFile: join(profile, 'result.json') }
  const flags = [
    CAPTURE_FLAG + join(profile, 'job.json'),
    '--force-device-scale-factor=1',
    '--force-prefers-reduced-motion',
    // It then needs no display, and asks no keyring.
    ...(process.platform === 'linux' ? ['--ozone-platform=headless', '--password-store=basic'] : []),
    ...(process.platform === 'darwin' ? ['--use-mock-keychain'] : []),
    // Chromium refuses to start as root with its sandbox on.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ]
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env as Environment
  try {
    await writeFile(join(profile, 'job.json'), JSON.stringify(job))
    const limitMs = START_LIMIT_MS + pages.length * PAGE_LIMIT_MS
    const { stderr } = await runProgram([...command, ...flags], { env, limitMs, signal })
    if (existsSync(job.resultFile))
      return JSON.parse(await readFile(job.resultFile, 'utf8')) as CapturedPage[]
    throw new SpinneyError(
      'no-browser',
      `The browser ended early. ${endOf(stderr, 3, 500)}`.trim(),
      'Try again.',
    )
  } finally {
    await rm(profile, { recursive: true, force: true, maxRetries: 3 })
  }
}
