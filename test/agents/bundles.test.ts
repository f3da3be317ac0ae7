import { expect, test } from 'vitest'
import { createApiAndWeb } from '../support/bundle.ts'
import { addProject } from '../support/project.ts'
import { Checkout } from '../support/repository.ts'
import { startWithAgents } from './support/agents.ts'

async function startInBoth(agent: string, { trustsWeb = true } = {}) {
  const repos = createApiAndWeb()
  const file = agent === 'claude' ? 'CLAUDE.md' : 'AGENTS.md'
  repos.api.commit({ [file]: 'The API speaks only in haiku.\n' })
  // Meant for the other vendor, and all that there is.
  repos.web.commit({ [agent === 'claude' ? 'AGENTS.md' : 'CLAUDE.md']: 'The page is always teal.\n' })
  const project = await startWithAgents(repos.api, { alsoTrusted: trustsWeb ? [repos.web.path] : [] })
  const web = await addProject(project.spinney, repos.web)
  await Promise.all([project.trust(), web.trust()])
  return { ...project, web }
}

test.each(['claude', 'codex'])(
  '%s works in two repositories from their folder, with each one’s instructions',
  async (agent) => {
    const { call, create, model, until, question, home, web } = await startInBoth(agent)
    const edits = ['api/greeting.json', 'web/field.txt']
      .map((path) => `sed -i s/text/message/ ${path}`)
      .join(' && ')
    model
      .on(
        'Only the page',
        { shell: 'echo new > web/page.txt', ask: agent === 'claude' },
        { say: 'Done again.' },
      )
      .on(
        'Rename the field',
        { shell: edits, ask: agent === 'claude' },
        { tool: 'run_checks', input: { repository: 'web' } },
        { say: 'Done.' },
      )
    const allow = async () =>
      agent === 'claude' && call('inbox.answer', { id: (await question()).id, choice: 'allow' })
    // Codex writes to both from within its sandbox, unasked.

    const task = await create('both', {
      agent,
      task: 'Rename the field',
      with: [{ projectId: web.projectId }],
    })
    const folder = new Checkout(task.worktree.folder!)
    await allow()
    await until(task, 'done')
    expect([folder.read('api/greeting.json'), folder.read('web/field.txt')]).toEqual([
      '{"message":"Hello"}\n',
      'message\n',
    ])
    const [first] = model.saw('Rename the field')
    for (const told of ['only in haiku', 'always teal', `web, in ${folder.path}/web`])
      expect(first).toContain(told)
    expect(model.saw('node contract.js')).not.toEqual([])
    expect(home.read('.codex/config.toml')).not.toContain(folder.path)

    // The task has one last turn, which is undone in whichever repositories it changed.
    const [api, page] = task.worktree.members!
    const lastTurn = async () => (await call('review.previewUndo', api)).files.map(({ path }) => path)
    await expect.poll(lastTurn).toEqual(['api/greeting.json', 'web/field.txt'])
    await call('agents.send', { worktreeId: page.worktreeId, text: 'Only the page' })
    await allow()
    await expect.poll(() => lastTurn().catch(() => [])).toEqual(['web/page.txt'])
    expect(await call('review.changes', { ...api, scope: 'turn' })).toEqual([])
    await call('review.undoTurn', { ...api, undone: true })
    expect([folder.has('web/page.txt'), folder.read('web/field.txt')]).toEqual([false, 'message\n'])
  },
)

test('claude asks for trust if one of the repositories lacks it', async () => {
  const { create, model, until, screenOf, web } = await startInBoth('claude', { trustsWeb: false })
  const task = await create('both', {
    agent: 'claude',
    task: 'Rename the field',
    with: [{ projectId: web.projectId }],
  })
  expect(await screenOf(await until(task, 'needs-you'))).toMatch(/trust/i)
  expect(model.saw('Rename the field')).toEqual([])
})

test('codex writes unasked only where all are trusted, and never to a member’s link to Git', async () => {
  for (const trustsWeb of [false, true]) {
    const { create, model, until, web } = await startInBoth('codex', { trustsWeb })
    model.on('Write', { shell: 'echo x >> web/.git; echo x > web/new.txt' })
    const task = await create('both', { agent: 'codex', task: 'Write', with: [{ projectId: web.projectId }] })
    await until(task, 'done')
    const member = new Checkout(`${task.worktree.folder}/web`)
    expect([member.has('new.txt'), member.read('.git').trim().split('\n').length]).toEqual([trustsWeb, 1])
  }
})

test('claude is kept from editing a read-only member, and goes on after its worktree has moved into a folder', async () => {
  const { call, create, model, until, web } = await startInBoth('claude')
  const task = await create('grown', {
    agent: 'claude',
    permissionMode: 'edits',
    task: 'Remember the quince',
  })
  const { id: agentId } = await until(task, 'done')
  await call('agents.sleep', { agentId })
  const added = await call('members.add', { worktreeId: task.worktreeId, project: 'web', readOnly: true })
  const write = (path: string) => ({
    native: 'Write',
    input: { file_path: `${added.folder}/${path}`, content: 'New' },
  })
  model.on('Write to both', write('web/new.txt'), write('api/new.txt'), { say: 'Written.' })
  await call('agents.send', { worktreeId: task.worktreeId, text: 'Write to both' })
  await expect.poll(() => call('agents.lastMessage', { agentId })).toBe('Written.')
  const folder = new Checkout(added.folder!)
  expect([folder.has('web/new.txt'), folder.has('api/new.txt'), web.repo.has('new.txt')]).toEqual([
    false,
    true,
    false,
  ])
  expect(model.saw('Write to both').at(-1)).toContain('Remember the quince')
})
