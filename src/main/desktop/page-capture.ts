// Spinney's program, started with no window to take pictures of pages. A branch's page so runs in a process of its
// own, with no cookies, and also when the app is closed.
import { readFileSync, writeFileSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { app, BrowserWindow, nativeImage, session, type NativeImage, type Session } from 'electron'
import { messageOf } from '../../shared/errors.ts'
import {
  PAGE_LIMIT_MS,
  type CapturedPage,
  type CaptureJob,
  type PageToCapture,
} from '../../shared/page-capture.ts'
import { routeThrough } from './browser-routes.ts'
import { denyPermissions } from './security.ts'

const SIZE = { width: 1280, height: 800 }
const MAX_ERRORS = 30
const MAX_ERROR_CHARS = 500
const LOOK_EVERY_MS = 300
/** A page that keeps moving, or keeps a request open, is taken as it is by then. */
const SETTLE_LIMIT_MS = 8000
const FEWEST_LOOKS = 3
/** Bitmaps have blue first. */
const MARKED: [number, number, number] = [60, 40, 230]

interface Traffic {
  open: Set<number>
  status: number | null
}

/** The console does not report failed requests. Those to other servers say more about the network than the page. */
function followRequests({ webRequest }: Session, url: string, report: (error: string) => void): Traffic {
  const traffic: Traffic = { open: new Set(), status: null }
  const { hostname } = new URL(url)
  const ownPath = (address: string): string | null => {
    const asked = new URL(address)
    return asked.hostname === hostname && asked.pathname !== '/favicon.ico' ? asked.pathname : null
  }
  webRequest.onBeforeRequest(({ id, url: address, resourceType }, answer) => {
    const cancel = address.startsWith('file:')
    if (resourceType !== 'webSocket') traffic.open.add(id)
    answer({ cancel })
  })
  webRequest.onCompleted(({ id, url: address, statusCode, resourceType }) => {
    traffic.open.delete(id)
    if (resourceType === 'mainFrame') traffic.status = statusCode
    else if (statusCode >= 400 && ownPath(address)) report(`${ownPath(address)} answers ${statusCode}`)
  })
  webRequest.onErrorOccurred(({ id, url: address, error, resourceType }) => {
    traffic.open.delete(id)
    if (resourceType !== 'mainFrame' && error !== 'net::ERR_ABORTED' && ownPath(address))
      report(`${ownPath(address)} gives no answer (${error})`)
  })
  return traffic
}

/** The picture once no request is open and two in a row are the same. */
async function settledPicture({ webContents }: BrowserWindow, { open }: Traffic): Promise<NativeImage> {
  const giveUpAt = Date.now() + SETTLE_LIMIT_MS
  let last: Buffer | undefined
  for (let looks = 1; ; looks++) {
    await delay(LOOK_EVERY_MS)
    const picture = await webContents.capturePage()
    const pixels = picture.toBitmap()
    const isStill = looks >= FEWEST_LOOKS && open.size === 0 && pixels.length > 0 && last?.equals(pixels)
    if (isStill || Date.now() > giveUpAt) return picture.resize(SIZE)
    last = pixels
  }
}

async function compare(
  pixels: Buffer,
  { with: earlier, file }: NonNullable<PageToCapture['compare']>,
): Promise<number> {
  const { default: pixelmatch } = await import('pixelmatch')
  const marked = Buffer.alloc(pixels.length)
  const before = nativeImage.createFromPath(earlier).toBitmap()
  const options = { diffColor: MARKED, alpha: 0.25, threshold: 0.05, includeAA: true }
  const different = pixelmatch(before, pixels, marked, SIZE.width, SIZE.height, options)
  writeFileSync(file, nativeImage.createFromBitmap(marked, SIZE).toPNG())
  return different / (SIZE.width * SIZE.height)
}

async function capture(page: PageToCapture, index: number, proxy: number | undefined): Promise<CapturedPage> {
  const errors = new Set<string>()
  const report = (error: string): void => {
    if (errors.size < MAX_ERRORS) errors.add(error.slice(0, MAX_ERROR_CHARS))
  }
  const own = session.fromPartition(`capture-${index}`)
  denyPermissions(own)
  if (proxy) await routeThrough(own, proxy)
  own.on('will-download', (event) => event.preventDefault())
  const traffic = followRequests(own, page.url, report)
  const webPreferences = { session: own, offscreen: true, sandbox: true, disableDialogs: true }
  const window = new BrowserWindow({
    ...SIZE,
    show: false,
    frame: false,
    backgroundColor: '#fff',
    webPreferences,
  })
  const { webContents } = window
  webContents.setAudioMuted(true)
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  webContents.on('console-message', ({ level, message }) => level === 'error' && report(message))
  async function load(): Promise<NativeImage> {
    // A page that sends the browser on before it has loaded is no failure.
    await window.loadURL(page.url).catch((error: unknown) => {
      if (!messageOf(error).includes('ERR_ABORTED')) throw error
    })
    return settledPicture(window, traffic)
  }
  const timeUp = async (): Promise<never> => {
    await delay(PAGE_LIMIT_MS)
    throw new Error(`It did not finish loading in ${PAGE_LIMIT_MS / 1000} seconds`)
  }
  try {
    const picture = await Promise.race([load(), timeUp()])
    const pixels = picture.toBitmap()
    writeFileSync(page.file, picture.toPNG())
    return {
      status: traffic.status,
      hasPicture: true,
      blank: pixels.subarray(4).equals(pixels.subarray(0, -4)),
      errors: [...errors],
      differentShare: page.compare ? await compare(pixels, page.compare) : null,
    }
  } catch (error) {
    const all = [messageOf(error), ...errors]
    return { status: null, hasPicture: false, blank: false, errors: all, differentShare: null }
  } finally {
    window.destroy()
  }
}

export async function capturePages(jobFile: string): Promise<void> {
  // Electron would show a dialog.
  process.on('uncaughtException', (error) => {
    console.error(error)
    app.exit(1)
  })
  const job = JSON.parse(readFileSync(jobFile, 'utf8')) as CaptureJob
  app.setPath('userData', job.profile)
  app.disableHardwareAcceleration()
  app.dock?.hide()
  // Nobody would read the pictures once the host is gone.
  const host = process.ppid
  setInterval(() => process.ppid !== host && app.exit(1), LOOK_EVERY_MS)
  app.on('window-all-closed', () => {})
  await app.whenReady()
  const captured: CapturedPage[] = []
  for (const [index, page] of job.pages.entries()) captured.push(await capture(page, index, job.proxy))
  writeFileSync(job.resultFile, JSON.stringify(captured))
  app.exit(0)
}
