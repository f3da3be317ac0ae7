import { setTimeout as delay } from 'node:timers/promises'
import { messageOf, SpinneyError } from '../../../shared/errors.ts'
import type { AppStatus, Mend } from '../../../shared/methods/apps.ts'
import type { App } from '../../../shared/methods/setup.ts'
import type { Terminal } from '../../../shared/methods/terminals.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { listSome } from '../../../shared/text.ts'
import type { Environments } from '../../checkouts/environments/index.ts'
import { appPort, type Isolation, type Place } from '../../checkouts/isolation/index.ts'
import { isPortFree, type Ports } from '../../checkouts/ports/index.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import { commandFor, type Setup, type Setups } from '../../checkouts/setup/index.ts'
import { refuseUntrustedFork, type Worktrees } from '../../checkouts/worktrees/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { abortable, KeyedQueue, newId, type Environment } from '../../platform/system/index.ts'
import type { KeyedTerminals, Need } from '../secrets/index.ts'
import { AppTerminals, portOf, UNSEEN } from './app-terminals.ts'
import { mendsFor } from './mends.ts'
import { holderOf } from './port-holders.ts'
import { refusedPortIn } from './sighting.ts'
import { neighboursAt, statusOf } from './status.ts'
import { installRedirect, redirectVariables } from './usual-ports.ts'

type Dependencies = Foundations & {
  projects: Projects
  worktrees: Worktrees
  environments: Environments
  setups: Setups
  ports: Ports
  isolation: Isolation
  keyedTerminals: KeyedTerminals
}

/** An app with no server never listens, so a start waits only this long. */
const LISTEN_LIMIT_MS = 15_000
const STOP_COMMANDS_LIMIT_MS = 30_000

interface StartOptions {
  move?: boolean
  restart?: boolean
  /** For a scratch checkout: the setup that it was prepared with, and whose grants its secrets go by. */
  trial?: { setup: Setup; grantee: Worktree; limitMs: number }
}

function within<Result>(milliseconds: number, work: Promise<Result>): Promise<Result | undefined> {
  return Promise.race([work, delay(milliseconds, undefined, { ref: false })])
}

function noSuchApp(name: string | undefined, names: string[]): SpinneyError {
  if (name === undefined || names.length === 0)
    return new SpinneyError('no-apps', 'This project has no apps.', 'Add one under "run" in its setup.')
  return new SpinneyError(
    'app-not-found',
    `There is no app named ${name}.`,
    `Choose from ${listSome(names, 10)}.`,
  )
}

export class Apps {
  private readonly deps: Dependencies
  private readonly running: AppTerminals
  /** By project, since one worktree's start can stop another's app. */
  private readonly queue = new KeyedQueue()
  private redirectFile: string | undefined

  constructor(deps: Dependencies) {
    this.deps = deps
    this.running = new AppTerminals(deps)
  }

  /** The setup's apps, then any that still run although the setup has dropped them. */
  async list(worktreeId: string, trialSetup?: Setup): Promise<AppStatus[]> {
    const { worktrees, environments, isolation } = this.deps
    const worktree = worktrees.get(worktreeId)
    const setup = trialSetup ?? (await environments.usableSetup(worktree.projectId))
    const names = new Set([...setup.run, ...this.running.list(worktreeId)].map(({ name }) => name))
    if (names.size === 0) return []
    const place = await isolation.placeOf(worktree, setup)
    return Promise.all([...names].map((name) => this.status(place, name)))
  }

  async mends(worktreeId: string, name: string): Promise<Mend[]> {
    const { worktrees, setups, projects, isolation } = this.deps
    const worktree = worktrees.get(worktreeId)
    // Saving a mended setup approves it, so the one that it starts from must be approved already.
    const setup = await setups.loadTrusted(projects.get(worktree.projectId))
    const status = await this.status(await isolation.placeOf(worktree, setup), name)
    const terminal = this.running.find(worktreeId, name)
    const isNode =
      terminal &&
      ((await this.running.see(terminal, {})).isNode ||
        /EADDRINUSE/.test(await this.logs(worktreeId, name, 40)))
    return mendsFor(this.deps, { checkout: worktree.path, setup, status, isNode: isNode ?? false })
  }

  /** With no name, all but those that start on request. One that runs already is left alone, unless `restart` is set. */
  async start(
    worktreeId: string,
    name: string | undefined,
    { move = false, restart = false, trial }: StartOptions,
    signal: AbortSignal,
  ): Promise<AppStatus[]> {
    const { worktrees, setups, projects, isolation } = this.deps
    const worktree = await worktrees.fresh(worktreeId)
    if (worktree.missing)
      throw new SpinneyError(
        'folder-missing',
        `The folder ${worktree.path} is not there.`,
        'Put it back first.',
      )
    refuseUntrustedFork(worktree)
    const setup = trial?.setup ?? (await setups.loadTrusted(projects.get(worktree.projectId)))
    const isMeant = (app: App): boolean =>
      name === undefined
        ? !app.onRequest || (restart && this.running.find(worktreeId, app.name) !== undefined)
        : app.name === name
    const apps = setup.run.filter(isMeant)
    const grantee = trial?.grantee ?? worktree
    if (apps.length === 0)
      throw noSuchApp(
        name,
        setup.run.map((app) => app.name),
      )
    const lacked = await isolation.lackedFiles(worktree, setup)
    if (lacked.length > 0)
      throw new SpinneyError(
        'not-prepared',
        `${worktree.title} lacks ${listSome(lacked)}, which the main checkout has.`,
        'Run the setup again (`spinney setup rerun <wt>`), which brings it in.',
      )
    const own = (): Terminal[] => apps.flatMap((app) => this.running.find(worktreeId, app.name) ?? [])
    // Before the queue, which must not wait for the user.
    for (const app of apps) {
      if (restart || this.running.find(worktreeId, app.name)?.exitCode !== null)
        await this.deps.keyedTerminals.request({ ...(await this.needOf(grantee, app)), signal })
    }
    // Its ports or the setup may have changed since it was prepared, or it may never have been.
    const warnings = await isolation.point(worktree, setup, {
      makeMissingFiles: worktree.preparation.state === 'ready',
    })
    await isolation.provide(worktree, setup, { signal, trustRecords: true })
    const news = warnings.filter((warning) => !worktree.preparation.warnings.includes(warning))
    if (news.length > 0) worktrees.warn(worktreeId, news)
    const place = await isolation.placeOf(worktree, setup)
    await this.queue.run(worktree.projectId, async () => {
      await this.makeWay(worktree, setup, apps, move)
      await this.end(own().filter(({ exitCode }) => restart || exitCode !== null))
      const stopped = apps.filter((app) => !this.running.find(worktreeId, app.name))
      // Every port is checked first, so that a refusal starts nothing.
      await Promise.all(
        stopped.filter(({ portless }) => !portless).map((app) => this.refuseTakenPort(place, app)),
      )
      for (const app of stopped) await this.launch(place, app, grantee)
    })
    const servers = own().filter(
      (terminal) => !apps.some((app) => app.name === terminal.name && app.portless),
    )
    const settled = Promise.all(servers.map((terminal) => this.running.settled(terminal)))
    await within(trial?.limitMs ?? LISTEN_LIMIT_MS, abortable(settled, signal))
    return this.list(worktreeId, setup)
  }

  async stop(worktreeId: string, name: string | undefined): Promise<AppStatus[]> {
    const names = (await this.list(worktreeId)).map((app) => app.name)
    if (name !== undefined && !names.includes(name)) throw noSuchApp(name, names)
    await this.stopWhere(worktreeId, (terminal) => name === undefined || terminal.name === name)
    return this.list(worktreeId)
  }

  stopAll(worktreeId: string, trialSetup?: Setup): Promise<void> {
    return this.stopWhere(worktreeId, () => true, trialSetup)
  }

  async logs(worktreeId: string, name: string, lines: number): Promise<string> {
    const terminal = this.running.find(worktreeId, name)
    if (terminal) return this.deps.terminals.call('text', { id: terminal.id, lines })
    const names = (await this.list(worktreeId)).map((app) => app.name)
    if (!names.includes(name)) throw noSuchApp(name, names)
    throw new SpinneyError('app-not-running', `${name} is stopped, so it has no output.`, 'Start it first.')
  }

  private stopWhere(
    worktreeId: string,
    chosen: (terminal: Terminal) => boolean,
    trialSetup?: Setup,
  ): Promise<void> {
    const { projectId } = this.deps.worktrees.get(worktreeId)
    return this.queue.run(projectId, () => this.end(this.running.list(worktreeId).filter(chosen), trialSetup))
  }

  private async makeWay(worktree: Worktree, setup: Setup, apps: App[], move: boolean): Promise<void> {
    const siblings = this.deps.worktrees.known(worktree.projectId).filter(({ id }) => id !== worktree.id)
    const rivals = siblings
      .flatMap(({ id }) => this.running.list(id))
      .filter(
        (rival) =>
          rival.exitCode === null && (setup.oneAtATime || apps.some(({ port }) => port === portOf(rival))),
      )
    const [rival] = rivals
    if (!rival || move) return this.end(rivals)
    const reason = setup.oneAtATime
      ? 'this project runs its apps in one worktree at a time'
      : `it has the fixed port ${portOf(rival)}`
    throw new SpinneyError(
      'app-running-elsewhere',
      `${rival.name} is running in ${this.deps.worktrees.get(rival.worktreeId).title}, and ${reason}.`,
      'Stop it there, or move it here (`spinney run --move`).',
    )
  }

  private async status(place: Place, name: string): Promise<AppStatus> {
    const terminal = this.running.find(place.worktree.id, name)
    let seen = terminal
      ? await this.running.see(terminal, place.setup.run.find((app) => app.name === name) ?? {})
      : UNSEEN
    if (terminal?.exitCode) {
      const refusedPort = refusedPortIn(
        await this.deps.terminals.call('text', { id: terminal.id, lines: 40 }).catch(() => ''),
      )
      if (refusedPort) seen = { ...seen, refusedPort, trouble: 'port-in-use' }
    }
    const holder =
      seen.trouble === 'port-in-use' && seen.refusedPort ? await holderOf(this.deps, seen.refusedPort) : null
    return statusOf(place, name, terminal, seen, holder)
  }

  private async refuseTakenPort(place: Place, app: App): Promise<void> {
    const port = appPort(place, app.name)
    if (await isPortFree(port)) return
    throw new SpinneyError(
      'port-taken',
      `Port ${port}, which ${app.name} needs, is held by ${(await holderOf(this.deps, port)) ?? 'the system or another user'}.`,
      'Stop that program, then start the app again. Spinney has ended nothing.',
    )
  }

  private environmentOf(worktree: Worktree, setup: Setup, port: number): Promise<Environment> {
    const own = { PORT: `${port}`, SPINNEY_PORT: `${port}`, OFFSITE_PORT: `${port}` }
    return this.deps.environments.full(worktree, setup, { own })
  }

  private async needOf(worktree: Worktree, { name, secrets }: App): Promise<Need> {
    return {
      worktree,
      purpose: `The app ${name}`,
      names: await this.deps.keyedTerminals.namesForApp(worktree, secrets),
    }
  }

  private async launch(place: Place, app: App, grantee: Worktree): Promise<void> {
    const { worktree, setup } = place
    const port = appPort(place, app.name)
    const usual = await this.environmentOf(worktree, setup, port)
    this.redirectFile ??= installRedirect(this.deps.home)
    // The Browser card shows it, so a dev server should open no browser of its own.
    const env = { BROWSER: 'none', ...usual, ...redirectVariables(this.redirectFile, place, app.name, usual) }
    await this.deps.keyedTerminals.start(
      {
        ...commandFor(setup, 'app', app.steps, worktree.path, env),
        id: newId(),
        port,
        neighbours: neighboursAt(place),
        worktreeId: worktree.id,
        kind: 'app',
        name: app.name,
      },
      await this.needOf(grantee, app),
    )
  }

  /** Nothing that goes wrong with the stop commands keeps an app alive. */
  private async end(apps: Terminal[], trialSetup?: Setup): Promise<void> {
    const { terminals, events } = this.deps
    await Promise.all(
      apps.map(async (terminal) => {
        await this.runStopCommands(terminal, trialSetup).catch((error: unknown) =>
          events.notice(`The stop commands of ${terminal.name} failed`, messageOf(error), {
            failed: true,
            worktreeId: terminal.worktreeId,
          }),
        )
        await terminals.close(terminal.id)
      }),
    )
  }

  private async runStopCommands(app: Terminal, trialSetup?: Setup): Promise<void> {
    const { worktrees, projects, setups, environments, terminals } = this.deps
    const worktree = worktrees.get(app.worktreeId)
    const setup = trialSetup ?? (await environments.usableSetup(worktree.projectId))
    const steps = setup.run.find(({ name }) => name === app.name)?.stop ?? []
    if (steps.length === 0 || worktree.missing) return
    if (
      !trialSetup &&
      !setups.isTrusted(projects.get(worktree.projectId), await setups.load(projects.get(worktree.projectId)))
    )
      throw new Error('The setup has changed and is not approved, so they did not run.')
    const { id } = await terminals.start({
      ...commandFor(
        setup,
        'app',
        steps,
        worktree.path,
        await this.environmentOf(worktree, setup, portOf(app)),
      ),
      worktreeId: worktree.id,
      kind: 'setup',
      name: `Stopping ${app.name}`,
    })
    const exitCode = await within(STOP_COMMANDS_LIMIT_MS, terminals.exited(id))
    const output = exitCode === 0 ? '' : await terminals.call('text', { id, lines: 5 })
    await terminals.close(id)
    if (exitCode !== 0)
      throw new Error(
        `${exitCode === undefined ? 'They did not finish' : `Exit code ${exitCode}`}.\n${output}`,
      )
  }
}
