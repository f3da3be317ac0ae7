// Times a task in three repositories against the slowest of them alone.
import { availableParallelism } from 'node:os'
import { createRepository } from '../test/support/repository.ts'
import { median, report, reportRatio, timed } from './report.ts'
import { withScene, type Scene } from './scene.ts'

const ROUNDS = 7
const TARGET = 1.5

interface Kind {
  name: string
  /** The setup commands of each repository. */
  setups: string[][]
  /** How many of the three can work at once. */
  needsCores: number
}

const KINDS: Kind[] = [
  {
    name: 'installs that mostly wait, for 1, 1.5 and 2 s',
    setups: [['sleep 1'], ['sleep 1.5'], ['sleep 2']],
    needsCores: 1,
  },
  { name: 'no setup commands', setups: [[], [], []], needsCores: 3 },
]

const filesOf = (count: number, folder: string): Record<string, string> =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `${folder}/${index % 20}/${index}.js`,
      `// ${index}\n`.repeat(40),
    ]),
  )

async function addProjects({ spinney, env }: Scene, { setups }: Kind): Promise<string[]> {
  const projectIds: string[] = []
  for (const [index, setup] of setups.entries()) {
    const tracked = {
      ...filesOf(300, 'src'),
      '.gitignore': 'node_modules/\n',
      '.spinney/worktree.json': JSON.stringify({ include: ['node_modules'], setup }),
    }
    const { path } = createRepository(tracked, { name: `part-${index}`, env }).write(
      filesOf(1000, 'node_modules'),
    )
    const { id: projectId } = await spinney.call('projects.add', { path })
    const { digest } = await spinney.call('setup.show', { projectId })
    await spinney.call('setup.trust', { projectId, digest })
    projectIds.push(projectId)
  }
  return projectIds
}

async function measure(scene: Scene, kind: Kind): Promise<void> {
  const { call } = scene.spinney
  await call('settings.update', { warmSpare: false })
  const [projectId = '', ...others] = await addProjects(scene, kind)
  const alone = new Map([projectId, ...others].map((id) => [id, [] as number[]]))
  const together: number[] = []
  for (let round = 0; round < ROUNDS; round++) {
    for (const [id, times] of alone)
      times.push(
        await timed(() =>
          call('creation.create', { projectId: id, branch: `alone-${round}`, agent: 'none' }),
        ),
      )
    const request = {
      projectId,
      branch: `together-${round}`,
      agent: 'none',
      with: others.map((id) => ({ projectId: id })),
    }
    together.push(await timed(() => call('creation.create', request)))
  }
  const [own, slowest] = [median(together), Math.max(...[...alone.values()].map(median))]
  const name = `Three repositories ready, against the slowest alone: ${kind.name}`
  if (availableParallelism() >= kind.needsCores) return reportRatio(name, own, slowest, 'ms', TARGET)
  const result = `${(own / slowest).toFixed(2)} × (${own.toFixed(0)} ms against ${slowest.toFixed(0)} ms)`
  report(name, result, `${TARGET} × with ${kind.needsCores} cores`, null)
}

export async function benchBundle(): Promise<void> {
  for (const kind of KINDS) await withScene((scene) => measure(scene, kind))
}
