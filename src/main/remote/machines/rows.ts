import { z } from 'zod'
import { Project } from '../../../shared/methods/projects.ts'
import type { Arrival } from '../../../shared/remote.ts'
import { encode, type RecordFormat, type Store } from '../../platform/store/index.ts'
import type { Target } from '../login/index.ts'

const PROJECTS: RecordFormat<{ projects: Project[] }> = {
  what: 'the projects of another machine',
  schema: z.object({ projects: z.array(Project) }),
}

export interface MachineRow extends Target, Omit<Arrival, 'credential'> {
  projects: Project[]
  heardAt: number
}

type Stored = Omit<MachineRow, 'forwardAgent' | 'projects'> & {
  forwardAgent: number
  projects: string | null
}

export class MachineRows {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  all(): MachineRow[] {
    return this.store.all<Stored>('SELECT * FROM machines ORDER BY rowid').map((row) => ({
      ...row,
      forwardAgent: row.forwardAgent === 1,
      projects: this.store.read(PROJECTS, row.projects)?.projects ?? [],
    }))
  }

  add({ name, destination, sshConfig, forwardAgent }: Target, { identity, system, home }: Arrival): void {
    const values = [name, destination, sshConfig, Number(forwardAgent), identity, system, home, Date.now()]
    this.store.run('INSERT INTO machines VALUES (?, ?, ?, ?, ?, ?, ?, NULL, ?)', ...values)
  }

  noteArrival(name: string, { identity, system, home }: Arrival): void {
    const sql = 'UPDATE machines SET identity = ?, system = ?, home = ?, heardAt = ? WHERE name = ?'
    this.store.run(sql, identity, system, home, Date.now(), name)
  }

  noteHeard(name: string, at: number): void {
    this.store.run('UPDATE machines SET heardAt = ? WHERE name = ?', at, name)
  }

  /** Whether they differ from what was kept. */
  noteProjects(name: string, projects: Project[]): boolean {
    const sql = 'UPDATE machines SET projects = ?1 WHERE name = ?2 AND projects IS NOT ?1'
    return this.store.run(sql, encode(PROJECTS, { projects }), name) > 0
  }

  setForwardAgent(name: string, forwardAgent: boolean): void {
    this.store.run('UPDATE machines SET forwardAgent = ? WHERE name = ?', Number(forwardAgent), name)
  }

  remove(name: string): void {
    this.store.run('DELETE FROM machines WHERE name = ?', name)
  }
}
