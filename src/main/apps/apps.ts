import { setTimeout as delay } from 'node:timers/promises'
import { messageOf, SpinneyError } from '../../shared/errors.ts'
import type { AppStatus } from '../../shared/methods/apps.ts'
import type { App } from '../../shared/methods/setup.ts'
import type { Terminal } from '../../shared/methods/terminals.ts'
import type { Worktree } from '../../shared/methods/worktrees.ts'
import { listSome } from '../../shared/text.ts'
import { isPortFree } from '../ports/probe.ts'
import type { Projects } from '../projects/projects.ts'
import type { KeyedTerminals, Need } from '../secrets/keyed-terminals.ts'
import { commandFor } from '../setup/commands.ts'
import type { Setup } from '../setup/setup.ts'
import type { Setups } from '../setup/setups.ts'
import { setupVariables } from '../setup/variables.ts'
import type { Foundations } from '../system/foundations.ts'
import type { Environment } from '../system/login-environment.ts'
import { listProcesses } from '../system/process-table.ts'
import { KeyedQueue } from '../system/queues.ts'
import { terminalTag } from '../terminals/terminals.ts'
import type { Environments } from '../worktrees/environments.ts'
import { refuseUntrustedFork } from '../worktrees/forks.ts'
import type { Worktrees } from '../worktrees/worktrees.ts'
import { AppTerminals, appTerminalId, portOf } from './app-terminals.ts'
import { listenerOn } from './listening.ts'

type Dependencies = Foundations & {
  projects: Projects
  worktrees: Worktrees
  environments: Environments
  setups: Setups
  keyedTerminals: KeyedTerminals
}

/** An app with no server never listens, so a start waits only this long. */
const LISTEN_LIMIT_MS = 15_000
const STOP_COMMANDS_LIMIT_MS = 30_000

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

  constructor(deps: Dependencies) {
    this.deps = deps
    this.running = new AppTerminals(deps)
  }

  /** The setup's apps, then any that still run although the setup has dropped them. */
  async list(worktreeId: string): Promise<AppStatus[]> {
    const { worktrees, environments } = this.deps
    const worktree = worktrees.get(worktreeId)
    const setup = await environments.usableSetup(worktree.projectId)
    const names = new Set([...setup.run, ...this.running.list(worktreeId)].map(({ name }) => name))
    return Promise.all(
      [...names].map(async (name) => {
        const terminal = this.running.find(worktreeId, name)
        const port = terminal ? portOf(terminal) : await environments.appPort(worktree, setup, name)
        const page = setup.run.find((app) => app.name === name)?.page ?? ''
        return {
          name,
          port,
          state: await this.running.stateOf(terminal),
          exitCode: terminal?.exitCode ?? null,
          url: `http://localhost:${port}/${page.replace(/^(https?:\/\/[^/]*)?\/*/, '')}`,
          terminalId: terminal?.id ?? null,
        }
      }),
    )
  }

  /** One that runs already is left alone, unless `restart` is set. */
  async start(
    worktreeId: string,
    name: string | undefined,
    { move = false, restart = false }: { move?: boolean; restart?: boolean },
    signal: AbortSignal,
  ): Promise<AppStatus[]> {
    const { worktrees, setups, projects } = this.deps
    const worktree = await worktrees.fresh(worktreeId)
    if (worktree.missing)
      throw new SpinneyError(
        'folder-missing',
        `The folder ${worktree.path} is not there.`,
        'Put it back first.',
      )
    refuseUntrustedFork(worktree)
    const setup = await setups.loadTrusted(projects.get(worktree.projectId))
    const apps = setup.run.filter((app) => name === undefined || app.name === name)
    if (apps.length === 0)
      throw noSuchApp(
        name,
        setup.run.map((app) => app.name),
      )
    const own = (): Terminal[] => apps.flatMap((app) => this.running.find(worktreeId, app.name) ?? [])
    // Before the queue, which must not wait for the user.
    for (const app of apps) {
      if (restart || this.running.find(worktreeId, app.name)?.exitCode !== null)
        await this.deps.keyedTerminals.request({ ...(await this.needOf(worktree, app)), signal })
    }
    await this.queue.run(worktree.projectId, async () => {
      await this.makeWay(worktree, setup, apps, move)
      await this.end(own().filter(({ exitCode }) => restart || exitCode !== null))
      const stopped = apps.filter((app) => !this.running.find(worktreeId, app.name))
      // Every port is checked first, so that a refusal starts nothing.
      const ports = await Promise.all(stopped.map((app) => this.freePort(worktree, setup, app)))
      for (const [index, app] of stopped.entries()) await this.launch(worktree, setup, app, ports[index] ?? 0)
    })
    await within(LISTEN_LIMIT_MS, Promise.all(own().map((terminal) => this.running.settled(terminal))))
    return this.list(worktreeId)
  }

  async stop(worktreeId: string, name: string | undefined): Promise<AppStatus[]> {
    const names = (await this.list(worktreeId)).map((app) => app.name)
    if (name !== undefined && !names.includes(name)) throw noSuchApp(name, names)
    await this.stopWhere(worktreeId, (terminal) => name === undefined || terminal.name === name)
    return this.list(worktreeId)
  }

  stopAll(worktreeId: string): Promise<void> {
    return this.stopWhere(worktreeId, () => true)
  }

  async logs(worktreeId: string, name: string, lines: number): Promise<string> {
    const terminal = this.running.find(worktreeId, name)
    if (terminal) return this.deps.terminals.call('text', { id: terminal.id, lines })
    const names = (await this.list(worktreeId)).map((app) => app.name)
    if (!names.includes(name)) throw noSuchApp(name, names)
    throw new SpinneyError('app-not-running', `${name} is stopped, so it has no output.`, 'Start it first.')
  }

  private stopWhere(worktreeId: string, chosen: (terminal: Terminal) => boolean): Promise<void> {
    const { projectId } = this.deps.worktrees.get(worktreeId)
    return this.queue.run(projectId, () => this.end(this.running.list(worktreeId).filter(chosen)))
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

  private async freePort(worktree: Worktree, setup: Setup, app: App): Promise<number> {
    const port = await this.deps.environments.appPort(worktree, setup, app.name)
    if (await isPortFree(port)) return port
    const pid = await listenerOn(port)
    const holder = (await listProcesses()).find((entry) => entry.pid === pid)
    const terminal = this.deps.terminals.list().find(({ id }) => holder?.hasVariable(terminalTag(id)))
    const { worktrees } = this.deps
    const place =
      terminal && worktrees.exists(terminal.worktreeId)
        ? `, started by ${terminal.name} in ${worktrees.get(terminal.worktreeId).title}`
        : ''
    const who = holder ? `${holder.name} (process ${holder.pid})${place}` : 'the system or another user'
    throw new SpinneyError(
      'port-taken',
      `Port ${port}, which ${app.name} needs, is held by ${who}.`,
      'Stop that program, then start the app again. Spinney has ended nothing.',
    )
  }

  private async environmentOf(worktree: Worktree, setup: Setup, port: number): Promise<Environment> {
    const { environments, loginEnvironment } = this.deps
    const own = { PORT: `${port}`, SPINNEY_PORT: `${port}`, OFFSITE_PORT: `${port}` }
    const shared = await environments.full(worktree, setup)
    // The setup's `env` is expanded again, since ${SPINNEY_PORT} now means the app's own.
    const spinneys = Object.entries({ ...shared, ...own }).filter(([name]) =>
      /^(SPINNEY_|OFFSITE_|PORT$)/.test(name),
    )
    const expanded = setupVariables(setup, Object.fromEntries(spinneys), await loginEnvironment())
    return { ...shared, ...expanded, ...own, PATH: shared.PATH ?? '' }
  }

  private async needOf(worktree: Worktree, { name, secrets }: App): Promise<Need> {
    return {
      worktree,
      purpose: `The app ${name}`,
      names: await this.deps.keyedTerminals.namesForApp(worktree, secrets),
    }
  }

  private async launch(worktree: Worktree, setup: Setup, app: App, port: number): Promise<void> {
    await this.deps.keyedTerminals.start(
      {
        ...commandFor(setup, 'app', app.steps, worktree.path),
        id: appTerminalId(port),
        worktreeId: worktree.id,
        kind: 'app',
        name: app.name,
        // The Browser card shows it, so a dev server should open no browser of its own.
        env: { BROWSER: 'none', ...(await this.environmentOf(worktree, setup, port)) },
      },
      await this.needOf(worktree, app),
    )
  }

  /** Nothing that goes wrong with the stop commands keeps an app alive. */
  private async end(apps: Terminal[]): Promise<void> {
    const { terminals, events } = this.deps
    await Promise.all(
      apps.map(async (terminal) => {
        await this.runStopCommands(terminal).catch((error: unknown) =>
          events.notice(`The stop commands of ${terminal.name} failed`, messageOf(error), {
            failed: true,
            worktreeId: terminal.worktreeId,
          }),
        )
        await terminals.close(terminal.id)
      }),
    )
  }

  private async runStopCommands(app: Terminal): Promise<void> {
    const { worktrees, projects, setups, environments, terminals } = this.deps
    const worktree = worktrees.get(app.worktreeId)
    const setup = await environments.usableSetup(worktree.projectId)
    const steps = setup.run.find(({ name }) => name === app.name)?.stop ?? []
    if (steps.length === 0 || worktree.missing) return
    if (!setups.isTrusted(projects.get(worktree.projectId), setup))
      throw new Error('The setup has changed and is not approved, so they did not run.')
    const { id } = await terminals.start({
      ...commandFor(setup, 'app', steps, worktree.path),
      worktreeId: worktree.id,
      kind: 'setup',
      name: `Stopping ${app.name}`,
      env: await this.environmentOf(worktree, setup, portOf(app)),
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
