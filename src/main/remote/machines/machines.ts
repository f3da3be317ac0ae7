import { existsSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Machine } from '../../../shared/methods/machines.ts'
import { ResumableCalls } from '../../../shared/resumable-calls.ts'
import { listSome } from '../../../shared/text.ts'
import { Signal } from '../../platform/system/index.ts'
import type { LoginDeps, Target } from '../login/index.ts'
import { Previews } from '../previews/index.ts'
import { Connection, type SessionLine } from './connection.ts'
import type { Lending } from './lending.ts'
import { MachineRows, type MachineRow } from './rows.ts'

/** All that the host holds for one machine. None shares anything with another, so none can delay another. */
export interface Reached {
  connection: Connection
  calls: ResumableCalls
  previews: Previews
}

type Deps = LoginDeps & { lending: Lending }

export class Machines {
  readonly added = new Signal<string>()
  private readonly deps: Deps
  private readonly rows: MachineRows
  private readonly reached = new Map<string, Reached>()
  private readonly adding = new Map<string, Connection>()

  constructor(deps: Deps) {
    this.deps = deps
    this.rows = new MachineRows(deps.store)
    for (const row of this.rows.all()) this.keep(new Connection(deps, row))
    deps.questions.attended.on(() => {
      for (const { connection } of this.reached.values())
        if (connection.status.failure?.code === 'ssh-asks')
          connection.connect(connection.ended).catch(() => {})
    })
  }

  list(): Machine[] {
    return this.rows.all().map((row) => this.present(row))
  }

  get(name: string): Reached {
    const reached = this.reached.get(name)
    if (reached) return reached
    const known = [...this.reached.keys()]
    throw new SpinneyError(
      'machine-not-found',
      `There is no machine named ${name}.`,
      known.length > 0 ? `Name one of: ${listSome(known, 10)}.` : 'Add one with `spinney remote add`.',
    )
  }

  /** It is kept only once Spinney runs there. */
  async add(target: Target, signal: AbortSignal, onStep: (step: string) => void): Promise<Machine> {
    const { name, sshConfig } = target
    if (this.reached.has(name) || this.adding.has(name))
      throw new SpinneyError(
        'machine-exists',
        `There is a machine named ${name} already.`,
        'Choose another name, or remove that one.',
      )
    if (sshConfig !== null && !(isAbsolute(sshConfig) && existsSync(sshConfig)))
      throw new SpinneyError('file-not-found', `There is no file ${sshConfig}.`, 'Check its path.')
    const connection = new Connection(this.deps, target)
    this.adding.set(name, connection)
    try {
      const line = await this.connectTelling(connection, signal, onStep)
      const twin = this.rows.all().find(({ identity }) => identity === line.arrival.identity)
      if (twin)
        throw new SpinneyError(
          'machine-exists',
          `That machine is there already, as ${twin.name}.`,
          'Use that name, or remove it first.',
        )
      this.rows.add(target, line.arrival)
      this.serve(name, line, this.keep(connection))
    } catch (error) {
      await connection.end()
      throw error
    } finally {
      this.adding.delete(name)
    }
    this.deps.events.changed('machines')
    this.added.emit(name)
    return this.describe(name)
  }

  async connect(name: string, signal: AbortSignal, onStep: (step: string) => void): Promise<Machine> {
    await this.deps.lending.offered(await this.connectTelling(this.get(name).connection, signal, onStep))
    return this.describe(name)
  }

  setForwardAgent(name: string, forwardAgent: boolean): Machine {
    const { connection } = this.get(name)
    this.rows.setForwardAgent(name, forwardAgent)
    connection.target = { ...connection.target, forwardAgent }
    connection.line?.close()
    this.deps.events.changed('machines')
    return this.describe(name)
  }

  async remove(name: string): Promise<Machine> {
    const { connection, previews } = this.get(name)
    const machine = this.describe(name)
    this.rows.remove(name)
    this.reached.delete(name)
    this.deps.events.changed('machines')
    previews.close()
    const reason = new SpinneyError(
      'machine-not-found',
      `${name} has been removed.`,
      'Add it again to go on.',
    )
    await connection.end({ reason, forGood: true })
    return machine
  }

  async stop(): Promise<void> {
    for (const [name, { connection, previews }] of this.reached) {
      previews.close()
      if (connection.line) this.rows.noteHeard(name, connection.line.heardAt)
    }
    const connections = [
      ...this.adding.values(),
      ...[...this.reached.values()].map(({ connection }) => connection),
    ]
    await Promise.all(connections.map((connection) => connection.end()))
  }

  private async connectTelling(
    connection: Connection,
    signal: AbortSignal,
    onStep: (step: string) => void,
  ): Promise<SessionLine> {
    const stop = connection.changed.on(() => connection.status.step && onStep(connection.status.step))
    return connection.connect(signal).finally(stop)
  }

  private keep(connection: Connection): Reached {
    const { name } = connection.target
    const previews = new Previews(() => connection.line)
    // Before the calls that have waited, which may need a key.
    connection.opened.on(({ line }) => this.serve(name, line, reached))
    const reached: Reached = { connection, calls: new ResumableCalls(connection), previews }
    connection.changed.on(() => this.deps.events.changed('machines'))
    this.reached.set(name, reached)
    return reached
  }

  private serve(name: string, line: SessionLine, { connection, previews }: Reached): void {
    const { events, lending } = this.deps
    lending.serve(line, previews)
    if (this.rows.all().some((row) => row.name === name && row.identity !== line.arrival.identity)) {
      const body =
        'Its ~/.spinney-remote was deleted, or that name now leads to another machine. Add its repositories again.'
      events.notice(`Spinney has started afresh on ${name}`, body, { failed: true })
    }
    this.rows.noteArrival(name, line.arrival)
    void line.closed.then(() => connection.ended.aborted || this.rows.noteHeard(name, line.heardAt))

    async function readProjects(rows: MachineRows): Promise<void> {
      const projects = await line.call('projects.list', {})
      if (!connection.ended.aborted && rows.noteProjects(name, projects)) events.changed('machines')
    }
    const onItem = (event: { type: string; topic?: string }): void => {
      if (event.topic === 'projects') readProjects(this.rows).catch(() => {})
    }
    line.call('host.events', {}, { onItem }).catch(() => {})
    readProjects(this.rows).catch(() => {})
  }

  private describe(name: string): Machine {
    this.get(name)
    return this.list().find((machine) => machine.name === name)!
  }

  private present({ name, destination, forwardAgent, system, home, projects, heardAt }: MachineRow): Machine {
    const { status } = this.get(name).connection
    const known = { name, destination, forwardAgent, system, home, projects }
    return { ...known, ...status, heardAt: status.state === 'connected' ? null : heardAt }
  }
}
