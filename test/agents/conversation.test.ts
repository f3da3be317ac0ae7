import { describe, expect, test } from 'vitest'
import { startWithAgents } from './support/agents.ts'
import { TOKENS } from './support/protocols.ts'

const never = () => new Promise<never>(() => {})

describe.each([
  { agent: 'claude', label: 'Claude Code', yes: '1', configFile: '.claude/settings.json' },
  { agent: 'codex', label: 'Codex', yes: 'y', configFile: '.codex/config.toml' },
])('$label', ({ agent, label, yes, configFile }) => {
  test('takes a task, asks, uses tools, takes messages and resumes', async () => {
    const { spinney, call, create, model, home, config, until, question, type, screenOf, agentIn } =
      await startWithAgents()
    model
      .on(
        'Add a greeting',
        { shell: 'echo hello > greeting.txt', ask: true },
        { tool: 'create_worktree', input: { branch: 'side', task: 'Side work', agent: 'none' } },
        { say: 'The greeting is there.' },
      )
      .on('Add a farewell', {
        shell: 'echo bye > farewell.txt; until [ -e go ]; do sleep 0.1; done',
        ask: true,
      })
      .on('Remove it', { shell: 'rm greeting.txt', ask: true })
    const topic = await create('topic', { agent, task: 'Add a greeting' })

    const asked = await question()
    expect(asked).toMatchObject({
      agent: label,
      worktreeId: topic.worktreeId,
      title: 'Wants to run echo hello > greeting.txt',
    })
    expect((await until(topic, 'needs-you')).detail).toBe(asked.title)
    expect(topic.has('greeting.txt')).toBe(false)
    expect((await spinney.run(['inbox'])).stdout).toContain(`spinney answer ${asked.id} <allow | deny>`)
    await spinney.json('answer', asked.id, 'allow')
    expect(await until(topic, 'done')).toMatchObject({ unread: true, turn: 'finished' })
    expect(topic.read('greeting.txt')).toBe('hello\n')
    expect((await spinney.json('list')).map(({ branch }) => branch)).toEqual(['topic', 'side'])
    expect(await spinney.json('inbox')).toMatchObject([
      { kind: 'finished', detail: 'The greeting is there.' },
    ])
    const said = async () => (await call('agents.conversation', { agentId: asked.agentId! })).exchanges
    await expect.poll(said).toEqual([
      { by: 'user', text: 'Add a greeting' },
      { by: 'agent', text: 'The greeting is there.' },
    ])
    const [first] = model.saw('Add a greeting')
    for (const told of [
      'the branch topic, whose base is main',
      `Ports ${topic.worktree.ports!.first} to`,
      'git stash',
    ])
      expect(first).toContain(told)

    // A message waits out the dialog and the turn; a "yes" in the terminal clears the inbox while the command runs.
    expect(await spinney.json('send', 'topic', 'Add a farewell\x1b[201~\x03\nin two lines')).toMatchObject({
      delivery: 'delivered',
    })
    await question()
    const waiting = call('agents.send', { ...topic, text: '!touch never' })
    // A dialog ignores keys in its first moments.
    const press = async () => {
      if ((await screenOf(await agentIn(topic))).includes('1. Yes')) await type(topic, yes)
      return topic.has('farewell.txt')
    }
    await expect.poll(press, { interval: 1000 }).toBe(true)
    await until(topic, 'working')
    expect(await call('inbox.list', {})).toEqual([])
    expect(model.saw('!touch never')).toEqual([])
    topic.write({ go: '' })
    await waiting
    await until(topic, 'done')
    expect(model.saw('!touch never')[0]).toContain('Add a farewell\\nin two lines')
    expect([topic.has('farewell.txt'), topic.has('never')]).toEqual([true, false])

    expect((await said()).filter(({ by }) => by === 'user')).toHaveLength(3)

    await call('agents.send', { ...topic, text: 'Remove it' })
    await call('inbox.answer', { id: (await question()).id, choice: 'deny' })
    const { pid, id: agentId } = await until(topic, 'done')
    expect(topic.has('greeting.txt')).toBe(true)

    // A program that is killed loses what it has not written down yet.
    const answered = () => model.requests.filter(({ scripted }) => scripted).length
    await expect
      .poll(async () => (await call('usage.summary', {})).total.input)
      .toBe(answered() * TOKENS.input)
    process.kill(pid!, 'SIGKILL')
    expect(await until(topic, 'exited')).toMatchObject({ resumable: true })
    const log = Array.from({ length: 3000 }, (_, line) =>
      `Line ${line} of a log\twith @src and $HOME`.slice(0, 30),
    ).join('\n')
    await call('agents.send', { ...topic, text: `${log}\nAre you back?` })
    await until(topic, 'done')
    expect(model.saw('Are you back?')[0]).toMatch(/Add a greeting.*Line 0 of.*Line 1500 of.*Line 2999 of/)

    await spinney.json('sleep', 'topic')
    expect(await until(topic, 'exited')).toMatchObject({ asleep: true, pid: null })
    const responses = answered()
    const usage = await spinney.json('usage')
    expect(usage.total).toMatchObject({ input: responses * TOKENS.input, output: responses * TOKENS.output })
    expect(usage.total.cost > 0).toBe(agent === 'claude')
    for (const groups of [usage.models, usage.agents, usage.worktrees, usage.projects])
      expect(groups).toMatchObject([usage.total])
    await spinney.json('resume', 'topic')
    await call('agents.send', { ...topic, text: 'Good morning' })
    await until(topic, 'done')
    expect(model.saw('Good morning')[0]).toContain('Are you back?')

    await call('agents.close', { agentId })
    expect(await call('agents.list', { closed: true })).toMatchObject([
      { id: agentId, topic: 'Add a greeting' },
    ])
    // Codex itself notes which of its announcements it has shown.
    expect(
      home
        .read(configFile)
        .replace(/\n*\[tui[^[]*/g, '\n')
        .trim(),
    ).toBe(config[configFile].trim())
    expect(home.read('.claude.json')).not.toMatch(/127\.0\.0\.1|spinney-hook/)
    expect(topic.git('status', '--porcelain', '--ignored')).toBe('?? farewell.txt\n?? go\n?? greeting.txt')
  })

  test('has the right state at a trust dialog, after Esc, after an API error and after a restart', async () => {
    const { spinney, call, create, model, until, question, type, agentIn, screenOf } = await startWithAgents(
      undefined,
      { trusted: false },
    )
    const release = Promise.withResolvers<void>()
    model
      .on('Think hard', never)
      .on('Use the quota', { error: 'Your quota is used up' })
      .on('Outlive the host', () => release.promise.then(() => ({ say: 'Still here.' })))
      .on(
        'Ask meanwhile',
        { shell: 'touch asked', ask: true },
        { tool: 'notify_user', input: { message: 'Found you' } },
      )
    const topic = await create('topic', { agent, task: 'Think hard' })

    expect(await question()).toMatchObject({ title: expect.stringMatching(/^Trust this/), choices: [] })
    if (agent === 'claude') {
      await type(topic, '\x1b[B')
      await expect.poll(async () => screenOf(await agentIn(topic))).toContain('❯ Yes')
    }
    await type(topic, '\r')
    await until(topic, 'working')
    await expect.poll(() => model.saw('Think hard')).not.toEqual([])
    await type(topic, '\x1b')
    expect(await until(topic, 'done')).toMatchObject({ turn: 'interrupted', unread: false })

    // Claude Code has put the interrupted prompt back into its input.
    await call('agents.send', { ...topic, text: 'Use the quota' })
    expect((await until(topic, 'failed')).detail).toContain('Your quota is used up')
    expect(model.saw('Think hardUse the quota')).toEqual([])
    if (agent === 'claude') {
      await expect.poll(async () => screenOf(await agentIn(topic))).toMatch(/─\n❯\sThink hard/)
      await type(topic, '\x15')
    }
    await spinney.killHost()
    expect((await agentIn(topic)).state).toBe('failed')

    await call('agents.send', { ...topic, text: 'Outlive the host' })
    await expect.poll(() => model.saw('Outlive the host')).not.toEqual([])
    await spinney.killHost()
    const working = await agentIn(topic)
    expect(working.state).toBe('working')
    await spinney.killHost()
    release.resolve()
    await expect.poll(() => screenOf(working)).toContain('Still here.')
    expect(await until(topic, 'done')).toMatchObject({ unread: true, pid: working.pid })

    await call('agents.send', { ...topic, text: 'Ask meanwhile' })
    await question()
    await spinney.killHost()
    // What the hook had said has gone with the host, and the screen may not show all.
    expect(await question()).toMatchObject({ kind: 'terminal', choices: [] })
    const notices: string[] = []
    call('host.events', {}, { onItem: (event) => notices.push(event.body) }).catch(() => {})
    await type(topic, '\r')
    await expect.poll(() => notices).toContain('Found you')
    expect(topic.has('asked')).toBe(true)
  })
})
