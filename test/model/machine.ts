// The built product on a small disk of its own, with a `git` that can kill the host or fill that disk.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { lockFile } from '../../src/sockets/lock.ts'
import { isolatedEnvironment, temporaryFolder } from '../support/sandbox.ts'
import { Spinney } from '../support/spinney.ts'
import type { Fault } from './steps.ts'

/** Without it no disk is filled. */
const CAN_MOUNT = process.platform === 'linux' && process.getuid?.() === 0

/** What happened how often. It shows that the steps do more than get refused. */
export const counts: Record<string, number> = {}
export const tally = (what: string) => (counts[what] = (counts[what] ?? 0) + 1)

export class Machine {
  /** Never full. */
  readonly outside = temporaryFolder()
  readonly disk = join(this.outside, 'disk')
  readonly spinney: Spinney
  readonly env = isolatedEnvironment(this.outside)
  /** The last step's host was killed. */
  isDown = false
  private readonly realGit: string
  private readonly striker = join(this.outside, 'striker')
  private readonly plan = join(this.outside, 'plan')
  private readonly calls = join(this.outside, 'calls')
  private readonly filler = join(this.disk, 'filler')

  constructor(git: string) {
    mkdirSync(this.disk)
    if (CAN_MOUNT) execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=24m', 'tmpfs', this.disk])
    const script = `#!/bin/sh
      { read nth what when host left < '${this.plan}'; } 2>/dev/null || exec '${git}' "$@"
      echo >> '${this.calls}'
      [ "$(wc -l < '${this.calls}')" -ge "$nth" ] && rm '${this.plan}' 2>/dev/null || exec '${git}' "$@"
      strike() {
        [ "$what" = kill ] && { kill -9 "$host"; return; }
        cat /dev/zero > '${this.filler}' 2>/dev/null; truncate -cs "-$left" '${this.filler}'; : > '${this.calls}.struck'
      }
      [ "$when" = before ] && { strike; exec '${git}' "$@"; }
      '${git}' "$@"; code=$?; strike; exit $code`
    writeFileSync(this.striker, script, { mode: 0o755 })
    this.realGit = git
    this.useAsGit(git)
    this.spinney = new Spinney(this.env, join(this.disk, 'home'))
    mkdirSync(this.spinney.home)
  }

  /**
   * Runs one of Spinney's steps to its end, or to the host's. A killed host stays down, so that the user's next edits
   * come before its recovery. Returns undefined if the step was refused or cut short.
   */
  async attempt<Result>(name: string, fault: Fault | undefined, work: () => Promise<Result>) {
    this.isDown = false
    const armed = fault?.what === 'full' && !CAN_MOUNT ? undefined : fault
    const { pid } = await this.spinney.call('host.status', {})
    if (armed) {
      this.useAsGit(this.striker)
      writeFileSync(this.calls, '')
      rmSync(`${this.calls}.struck`, { force: true })
      writeFileSync(this.plan, `${armed.nth} ${armed.what} ${armed.when} ${pid} ${armed.bytesLeft}\n`)
    }
    // A step may wait for room. The user makes some, sooner or later.
    const freeing = setInterval(() => rmSync(this.filler, { force: true }), 1500)
    const [result, outcome] = await work().then(
      (answer) => [answer, answer?.state ?? 'done'] as const,
      (error) => [undefined, error.code] as const,
    )
    tally(`${name}: ${outcome}`)
    clearInterval(freeing)
    if (!armed) return result
    this.useAsGit(this.realGit)
    try {
      rmSync(this.plan)
    } catch {
      tally(armed.what === 'kill' ? 'hosts killed' : 'disks filled')
      this.isDown = armed.what === 'kill'
      if (armed.what === 'kill') await this.untilDown()
      else await expect.poll(() => existsSync(`${this.calls}.struck`)).toBe(true)
      rmSync(this.filler, { force: true })
    }
    return result
  }

  async stop() {
    try {
      await this.spinney.stop()
    } finally {
      if (CAN_MOUNT) execFileSync('umount', ['--lazy', this.disk])
    }
  }

  private useAsGit(program: string) {
    const link = join(this.outside, 'bin/git')
    symlinkSync(program, `${link}.next`)
    renameSync(`${link}.next`, link)
  }

  private async untilDown() {
    const { home } = this.spinney
    const isFree = (lock: string) => {
      const release = lockFile(lock)
      release?.()
      return release !== null
    }
    const markers = join(home, 'run/git')
    await expect.poll(() => isFree(join(home, 'host.lock'))).toBe(true)
    await this.spinney.disconnect()
    await expect.poll(() => (existsSync(markers) ? readdirSync(markers) : [])).toEqual([])
  }
}
