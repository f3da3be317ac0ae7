import { existsSync, mkdirSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startProject } from './support/project.ts'
import { unpackRelease } from './support/release.ts'
import { startShellAgent } from './support/shell-agent.ts'
import { Spinney } from './support/spinney.ts'

function makeOld(folder: string) {
  const longAgo = new Date(Date.now() - 31 * 86_400_000)
  utimesSync(folder, longAgo, longAgo)
}

async function restartAndPrune(spinney: Spinney) {
  await spinney.killHost()
  await expect
    .poll(async () => JSON.stringify(await spinney.call('host.status', {})))
    .not.toContain('Deleting old attachments')
}

test('an old attachment is deleted once no agent, task or draft names it', async () => {
  const { spinney, call, create } = await startProject()
  const paths: Record<string, string> = {}
  for (const name of ['new', 'unnamed', 'task', 'backlog', 'draft', 'launched', 'pasted', 'queued']) {
    paths[name] = await call('attachments.save', { name, base64: '' })
    if (name !== 'new') makeOld(dirname(paths[name]))
  }
  const gone = () => Object.keys(paths).filter((name) => !existsSync(paths[name]))
  const { worktreeId } = await create('topic', { task: `Look at\n${paths.task}` })
  await call('tasks.add', { worktreeId, title: 'Later', detail: paths.backlog })
  await call('views.save', { key: 'draft', value: paths.draft })
  await call('settings.update', { maxAgents: 1 })
  const agent = await startShellAgent(spinney, worktreeId, `exec sleep 600\n${paths.launched}`)
  await agent.type(`'${paths.pasted}' `)
  await startShellAgent(spinney, worktreeId, `exec sleep 600\n${paths.queued}`)

  await restartAndPrune(spinney)
  expect(gone()).toEqual(['unnamed'])
  await agent.close()
  await restartAndPrune(spinney)
  expect(gone()).toEqual(['unnamed', 'launched', 'pasted'])
})

test('what an agent of the earlier release may have been given stays as long as it does', async () => {
  const { home, repo } = unpackRelease()
  const folder = join(home, 'attachments', '0123456789')
  mkdirSync(folder, { recursive: true })
  makeOld(folder)
  const spinney = Object.assign(new Spinney(process.env, home), { cwd: repo.path })
  onTestFinished(() => spinney.stop())
  await restartAndPrune(spinney)
  expect(existsSync(folder)).toBe(true)
})
