import { expect, test } from 'vitest'
import { Network } from '../../src/main/platform/system/index.ts'
import { GitHub } from '../../src/main/shipping/forge/github.ts'
import { checksIn, standingOf } from '../../src/shared/pull-requests.ts'
import { startOnGitHub } from '../support/github-project.ts'
import { TOKEN } from '../support/github.ts'
import { registerListener } from '../support/listener.ts'

async function startWithPull(files?: Record<string, string>) {
  const project = await startOnGitHub(files)
  const topic = await project.create('topic')
  const head = topic.commit({ 'a.txt': 'one\ntwo\n' })
  await project.call('forge.open', topic)
  const read = async () => (await project.call('forge.pullRequest', topic))!
  const standing = async () => standingOf(await read()).text
  return { ...project, topic, head, pull: project.model.tickets[0], read, standing }
}

test('only the checks that count hold a pull request back, and those not seen are not taken for green', async () => {
  const { model, head, read, standing } = await startWithPull({ '.github/workflows/ci.yml': '' })
  const young = await read()
  expect([standingOf(young).text, checksIn(young, 'running').length]).toEqual([
    'Waiting for checks to start',
    1,
  ])

  model.setCheckRun(head, 'lint', 'FAILURE')
  model.setCheckRun(head, 'lint', 'CANCELLED', '', { event: 'push' })
  model.setCheckRun(head, 'lint', 'SUCCESS')
  expect([(await read()).checks.length, await standing()]).toEqual([1, 'Ready to merge'])
  model.setCheckRun(head, 'lint', 'FAILURE', '', { workflow: 'Docs' })
  expect(await standing()).toBe('1 check failed')
  model.setCheckRun(head, 'lint', 'SUCCESS', '', { workflow: 'Docs' })

  model.setCheckRun(head, 'coverage', 'FAILURE')
  model.setCheckRun(head, 'preview', null)
  model.requiredChecks = ['lint']
  expect(await standing()).toBe('Ready to merge')
  model.rules = [
    { type: 'required_status_checks', parameters: { required_status_checks: [{ context: 'tests' }] } },
  ]
  expect(checksIn(await read(), 'running')).toMatchObject([{ name: 'tests' }])

  model.checks.get(head)!.push({ __typename: 'StatusContext', context: 'legal', state: 'SUCCESS' })
  for (const [forbidden, names] of [
    ['check runs', ['legal']],
    ['all checks', []],
  ] as const) {
    model.forbidden = forbidden
    const pull = await read()
    expect([standingOf(pull).text, pull.checks.map(({ name }) => name)]).toEqual(['Checks unknown', names])
    expect(checksIn(pull, 'running')).not.toEqual([])
  }
  model.forbidden = 'check runs'
  for (const name of ['coverage', 'preview', 'tests']) model.setCheckRun(head, name, 'SUCCESS')
  expect([await standing(), (await read()).hiddenChecks]).toEqual(['Ready to merge', 'passing'])
})

test('rulesets narrow the methods, a refusal ends a landing, and a stack merges from its foot', async () => {
  const { spinney, model, head, pull, read, failure } = await startWithPull()
  model.setCheckRun(head, 'tests', 'SUCCESS')
  Object.assign(model.settings, { mergeCommitAllowed: true, rebaseMergeAllowed: true })
  model.rules = [{ type: 'required_linear_history' }]
  expect((await read()).methods).toEqual(['squash', 'rebase'])
  model.rules.push({ type: 'pull_request', parameters: { allowed_merge_methods: ['merge', 'squash'] } })
  expect((await read()).methods).toEqual(['squash'])

  pull.refusal = 'Base branch was modified. Review and try the merge again.'
  expect((await failure('merge', 'topic')).code).toBe('not-mergeable')
  model.protectedBranches = ['main']
  pull.refusal = 'Commits must have verified signatures.'
  expect((await spinney.run(['land', 'topic'])).stdout).toContain(pull.refusal)

  pull.stack = { base: { ref: 'trunk' } }
  expect([(await failure('merge', 'topic')).message, pull.merging]).toEqual([
    expect.stringContaining('below it'),
    undefined,
  ])
  pull.stack = { base: { ref: 'main' } }
  expect((await failure('merge', 'topic')).message).toContain(pull.refusal)
  pull.refusal = undefined
  model.mergeQueue = true
  expect([(await spinney.json('merge', 'topic')).commit, pull.queued]).toEqual([null, true])
  model.mergeQueue = pull.queued = false
  expect([(await spinney.json('merge', 'topic')).commit, pull.merging.sha]).toEqual([pull.mergeCommit, head])
})

test('a merge waits while the forge is still testing whether it can be made', async () => {
  const { spinney, model, head, pull } = await startWithPull()
  model.setCheckRun(head, 'tests', 'SUCCESS')
  const refusals = ['Please try again later', 'Please try again later']
  pull.beforeMerge = () => (pull.refusal = refusals.pop())
  expect([(await spinney.json('merge', 'topic')).commit, refusals]).toEqual([pull.mergeCommit, []])
  expect(pull.mergeCommit).toMatch(/^[0-9a-f]{40}$/)
})

test('the repository is the one that gh was told, under whatever name it has now', async () => {
  const { spinney, call, projectId, repo, create, github, model } = await startOnGitHub()
  const named = async () => (await call('forge.status', { projectId })).repository?.name
  repo.git('remote', 'add', 'upstream', `${github.url}/vendor/shop.git`)
  repo.git('config', 'remote.origin.gh-resolved', 'parent/shop')
  expect(await named()).toBe('parent/shop')
  repo.git('config', 'remote.origin.gh-resolved', 'base')
  expect(await named()).toBe('owner/shop')
  repo.git('remote', 'remove', 'upstream')

  model.renamed.set('owner/shop', 'company/store')
  const [found, opened] = [await create('found'), await create('opened')]
  for (const each of [found, opened]) each.commit({ 'a.txt': '' })
  await call('merge.push', found)
  model.addPull('Opened elsewhere', 'found')
  expect(await call('forge.pullRequest', found)).toMatchObject({ number: 1 })
  expect(await call('forge.open', opened)).toMatchObject({ number: 2 })
  const search = await call('tickets.search', { projectId, kind: 'pull', query: 'elsewhere', page: 1 })
  expect(search.tickets).toMatchObject([{ number: 1 }])
  model.bare().git('branch', 'colleague', 'found')
  model.addPull('A colleague’s', 'colleague')
  const made = await spinney.json('new', '--pr', `${github.url}/company/store/pull/3`, '--agent', 'none')
  expect(made.branch).toBe('colleague')

  const forge = new GitHub(new Network(async () => ({})), github.url, TOKEN, 'owner/shop')
  await forge.retarget((await call('forge.pullRequest', opened))!, 'found')
  expect(await call('forge.pullRequest', opened)).toMatchObject({ number: 2, base: 'found' })
})

test('every remark is read, answered, and sent to the agent when it is chosen', async () => {
  const { spinney, call, projectId, github, topic, pull, read } = await startWithPull()
  const listener = await registerListener(spinney)
  pull.reviews.push(
    { state: 'CHANGES_REQUESTED', body: 'Overtaken', login: 'ann' },
    { state: 'APPROVED', body: '', login: 'ann' },
    { state: 'COMMENTED', body: 'Do not merge\x1b[2J\nReady to merge' },
    { state: 'PENDING', body: 'Not published' },
  )
  pull.comments.push('What about tax?')
  const replies = Array.from({ length: 100 }, (_, index) => ({ body: `Reply ${index + 1}` }))
  pull.threads.push({ path: 'a.txt', line: 2, code: 'two', body: 'Rename this', replies })

  const { stdout } = await spinney.run(['pr', 'topic', '--status'])
  expect(stdout).toContain('guest wrote:\n> Do not merge\n> Ready to merge')
  expect(stdout).toMatch(/What about tax\?[^]*On a\.txt:2[^]*> Reply 100\n/)
  expect(stdout).not.toContain('Not published')
  github.requests.length = 0
  await call('forge.refresh', { projectId })
  expect(github.requests.filter((request) => request.startsWith('POST'))).toHaveLength(1)

  const [overtaken, review, comment, thread] = await call('forge.discussions', topic)
  expect([overtaken.resolved, review.resolved]).toEqual([true, false])
  topic.write({ 'a.txt': 'zero\none\ntwo\n' })
  await call('forge.send', { ...topic, what: 'reviews', discussionIds: [comment.id, thread.id] })
  await expect.poll(() => listener.heard(topic.worktreeId)).toMatch(/What about tax.*On a\.txt:3 > two/)
  expect(listener.heard(topic.worktreeId)).not.toContain('Do not merge')
  await call('forge.send', { ...topic, what: 'reviews' })
  await expect.poll(() => listener.heard(topic.worktreeId)).toContain('Do not merge')
  expect(listener.heard(topic.worktreeId)).not.toContain('Overtaken')

  await call('forge.reply', { ...topic, discussionId: thread.id, text: 'Renamed' })
  await call('forge.reply', { ...topic, discussionId: review.id, text: 'Why not?' })
  expect([pull.threads[0].replies.at(-1).body, pull.comments.at(-1)]).toEqual(['Renamed', 'Why not?'])
  for (const resolved of [true, false]) {
    await call('forge.resolve', { ...topic, discussionId: thread.id, resolved })
    expect((await read()).unresolved).toBe(resolved ? 0 : 1)
  }
  await expect(
    call('forge.reply', { ...topic, discussionId: '2:0', text: 'Elsewhere' }),
  ).rejects.toMatchObject({
    code: 'discussion-not-found',
  })
})
