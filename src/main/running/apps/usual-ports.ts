// Much Node code fixes its port, or a proxy's target, in the source. In a worktree that would take the main
// checkout's port or call its API. So a worktree's Node apps load a small file that gives them its own ports.
import { mkdirSync, writeFileSync } from 'node:fs'
import type * as Net from 'node:net'
import { join } from 'node:path'
import { appPort, appsByMainPort, ownHostOf, type Place } from '../../checkouts/isolation/index.ts'
import type { Environment } from '../../platform/system/index.ts'

interface Redirects {
  listen: Record<number, number>
  connect: Record<number, number>
  /** The worktree's `*.localhost` name, which browsers resolve and many systems do not. */
  host: string
}

/** Its source is written out, so it may use nothing from around it, and no syntax that an old Node lacks. */
function redirect(net: typeof Net, text: string | undefined): void {
  if (!text) return
  const redirects: Redirects = JSON.parse(text)
  const isLocal = (host: unknown): boolean =>
    typeof host !== 'string' ||
    host === redirects.host ||
    /^(localhost|127\.0\.0\.1|::1|0\.0\.0\.0|)$/.test(host)

  function patch(target: object, method: 'listen' | 'connect'): void {
    const original = Reflect.get(target, method) as (...args: unknown[]) => unknown
    const moved = (port: unknown, host: unknown): unknown =>
      method === 'listen' || isLocal(host) ? redirects[method][Number(port)] || port : port
    Reflect.set(target, method, function (this: unknown, ...given: unknown[]): unknown {
      // Node passes on the arguments of `net.connect` as one array.
      const args: unknown[] = Array.isArray(given[0]) ? given[0] : given
      const first = args[0]
      if (typeof first !== 'object') {
        if (args.length > 0) args[0] = moved(first, args[1])
      } else if (first && 'port' in first) {
        const host = Reflect.get(first, 'host') as unknown
        const local = host === redirects.host ? { host: 'localhost' } : {}
        args[0] = Object.assign({}, first, { port: moved(first.port, host) }, local)
      }
      return original.apply(this, given)
    })
  }
  patch(net.Server.prototype, 'listen')
  patch(net.Socket.prototype, 'connect')
}

/** Returns the file's path. */
export function installRedirect(home: string): string {
  const path = join(home, 'bin', 'usual-ports.cjs')
  mkdirSync(join(home, 'bin'), { recursive: true })
  writeFileSync(path, `(${redirect.toString()})(require('net'), process.env.SPINNEY_USUAL_PORTS)\n`)
  return path
}

/** What makes one app of a worktree load that file. */
export function redirectVariables(
  file: string,
  place: Place,
  name: string,
  { NODE_OPTIONS }: Environment,
): Environment {
  const { worktree, setup } = place
  const movable = setup.run.flatMap(({ name, usualPort }) => (usualPort ? [{ name, usualPort }] : []))
  const beside = [...appsByMainPort(place)].map(
    ([port, { neighbour, app }]) => [port, appPort(neighbour, app)] as const,
  )
  if (worktree.isMain || (movable.length + beside.length === 0 && !setup.ownHost)) return {}
  const portsOf = (apps: typeof movable): Redirects['listen'] =>
    Object.fromEntries(apps.map((app) => [app.usualPort, appPort(place, app.name)]))
  // Of two apps with one usual port, a third could mean either. Each of the two means the other.
  const others = movable.filter((app) => app.name !== name)
  const certain = others.filter((app) =>
    others.every((one) => one === app || one.usualPort !== app.usualPort),
  )
  const own = movable.filter((app) => app.name === name)
  const redirects: Redirects = {
    listen: portsOf(own),
    connect: { ...Object.fromEntries(beside), ...portsOf([...own, ...certain]) },
    host: ownHostOf(worktree),
  }
  return {
    SPINNEY_USUAL_PORTS: JSON.stringify(redirects),
    NODE_OPTIONS: [NODE_OPTIONS, `--require ${JSON.stringify(file)}`].filter(Boolean).join(' '),
  }
}
