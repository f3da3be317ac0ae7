import { execFileSync } from 'node:child_process'
import { median, report, timed } from './report.ts'
import { withScene } from './scene.ts'

const COMMITS = 5000

/** Commits on main. One in fifty edits the file that the branches edit, far from their line. */
function history(rows: string[]): string {
  return Array.from({ length: COMMITS }, (_, index) => {
    const [path, text] =
      index % 50 === 0
        ? ['shared.txt', [...rows, `${index}\n`].join('\n')]
        : [`src/part-${index % 10}/module-${index % 200}.ts`, `${index}\n`]
    return `commit refs/heads/main\ncommitter Bench <bench@example.invalid> ${1_800_000_000 + index} +0000\ndata 0\n${index === 0 ? 'from refs/heads/main^0\n' : ''}M 644 inline ${path}\ndata ${text.length}\n${text}\n`
  }).join('')
}

export function benchProof(): Promise<void> {
  return withScene(async (scene) => {
    const { repository, call } = scene
    const rows = Array.from({ length: 60 }, (_, index) => `row ${index}`)
    repository.commit({ 'shared.txt': `${rows.join('\n')}\n` })
    for (const [branch, row] of [
      ['squashed', 5],
      ['unmerged', 20],
    ] as const) {
      repository.git('checkout', '-q', '-b', branch, 'main')
      for (const step of [1, 2, 3])
        repository.commit({
          'shared.txt': `${rows.with(row, `step ${step}`).join('\n')}\n`,
          [`${branch}-${step}`]: '',
        })
    }
    repository.git('checkout', '-q', 'main')
    repository.git('merge', '--squash', 'squashed')
    repository.commit()
    execFileSync('git', ['fast-import', '--quiet'], {
      cwd: repository.path,
      env: scene.env,
      input: history(rows.with(5, 'step 3')),
    })
    await scene.growTo(0)

    const times = { squashed: [] as number[], unmerged: [] as number[], log: [] as number[] }
    for (let round = 0; round < 5; round++) {
      // A new tip each time, so that no answer comes from the cache.
      repository.git(
        'update-ref',
        'refs/heads/main',
        repository.git('commit-tree', '-p', 'main', '-m', `${round}`, 'main^{tree}'),
      )
      times.log.push(await timed(() => repository.git('log', '--name-only', 'unmerged..main')))
      for (const branch of ['squashed', 'unmerged'] as const) {
        const prove = async (): Promise<void> => {
          const { verdict } = await call('cleanup.proof', { projectId: scene.projectId, branch })
          if (verdict !== (branch === 'squashed' ? 'held' : 'not-held'))
            throw new Error(`${branch} is ${verdict}.`)
        }
        times[branch].push(await timed(prove))
      }
    }
    const [held, notHeld, log] = [times.squashed, times.unmerged, times.log].map(median) as [
      number,
      number,
      number,
    ]
    const figure = (time: number): string => `${(time / log).toFixed(1)} × (${time.toFixed(0)} ms)`
    report(
      'A merge proof, the base 5,000 commits ahead, against `git log --name-only`',
      `Squashed ${figure(held)}, unmerged ${figure(notHeld)}`,
      'Near a second',
      Math.max(held, notHeld) < 1500,
    )
  })
}
