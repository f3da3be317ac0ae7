import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { listProcesses } from '../../src/main/platform/system/process-table.ts'
import { treeOf } from '../../src/main/platform/system/process-tree.ts'
import { startKeychain } from '../support/keychain.ts'
import { startKeyedApi } from '../support/keyed-api.ts'
import { filesHolding, holds } from '../support/leaks.ts'
import { startWithAgents } from './support/agents.ts'

const VALUE = 'sk_live_51Hq+Zr7/Lm2vXc9TbW4'
/** It takes the same ways with no broker, so the search must find it everywhere. */
const CONTROL = 'planted_7Kd+Qw2/Xn5pRb8Vc3Jm'
const BY_COMMAND = `fetch(process.argv[1], { headers: { authorization: 'Bearer ' + process.env.KEY } })
  .then((reply) => reply.text())
  .then((text) => console.log('By command:', text, btoa(process.env.KEY), Buffer.from(process.env.KEY).toString('hex')))`
const BY_GATEWAY = `const { baseUrl, token } = JSON.parse(require('child_process').execSync('spinney --json secret api KEY'))
fetch(baseUrl + '/balance', { headers: { authorization: 'Bearer ' + token } }).then((reply) => reply.text()).then((text) => console.log('By gateway:', text))`

test.each(['claude', 'codex'])('%s gets its answers both ways, and the key is nowhere', async (agent) => {
  const keychain = await startKeychain()
  const api = await startKeyedApi(VALUE)
  onTestFinished(keychain.stop)
  onTestFinished(api.stop)
  const { spinney, call, create, model, home, repo, until, screenOf } = await startWithAgents(undefined, {
    env: { ...keychain.env, CONTROL },
  })
  repo.commit({ 'gateway.cjs': BY_GATEWAY })
  expect((await spinney.run(['secret', 'set', 'KEY', '--origin', api.origin], { input: VALUE })).code).toBe(0)
  const byTool = { tool: 'call_api', input: { name: 'KEY', path: '/balance' } }
  model
    .on(
      'Read the balance',
      // Claude Code's first request may go out before its MCP servers have answered.
      { shell: 'env > environment.txt; cat environment.txt' },
      byTool,
      { tool: 'request_secrets', input: { names: ['KEY'], reason: 'To read the balance' } },
      {
        tool: 'run_with_secrets',
        input: { names: ['KEY'], command: ['node', '-e', BY_COMMAND, api.origin] },
      },
      byTool,
      // Codex's sandbox blocks loopback.
      ...(agent === 'claude' ? [{ shell: 'node gateway.cjs; spinney secret grant KEY topic --always' }] : []),
      { say: `Done. ${CONTROL}` },
    )
    .on('Once more', byTool)
    .on('From elsewhere', byTool)
  const topic = await create('topic', { agent, task: `Read the balance ${CONTROL}` })

  async function answerUntilDone(worktree: typeof topic) {
    const asked: string[] = []
    const step = async () => {
      for (const { id, kind, title, detail, choices } of await call('inbox.list', {})) {
        if (kind === 'finished') continue
        if (kind === 'secret') asked.push(`${title} ${detail}`)
        await call('inbox.answer', { id, choice: choices[0].id })
      }
      return (await call('agents.list', worktree))[0].state
    }
    await expect.poll(step).toBe('done')
    return asked
  }
  expect(await answerUntilDone(topic)).toEqual([
    expect.stringMatching(/^Grant KEY to .* To read the balance$/),
    expect.stringMatching(/^Run this with KEY\? node -e 'fetch/),
  ])

  const conversation = model
    .saw('Read the balance')
    .findLast((body) => body.includes('cat environment.txt'))!
    .replaceAll('\\', '')
  expect(conversation).toContain('KEY is not granted to')
  expect(conversation).toContain(
    'By command: {"balance":4217,"sent":"Bearer [secret:KEY]"} [secret:KEY] [secret:KEY]',
  )
  expect(conversation).toMatch(/"body": ?"\{"balance":4217,"sent":"Bearer \[secret:KEY\]"/)
  if (agent === 'claude')
    expect(conversation).toMatch(/By gateway: \{"balance":4217.*Only the user can do this/s)
  const answered = api.requests.length
  expect(answered).toBe(agent === 'claude' ? 3 : 2)

  const other = await create('other', { agent, task: 'From elsewhere' })
  await answerUntilDone(other)
  await spinney.json('secret', 'revoke', 'KEY')
  await call('agents.send', { ...topic, text: 'Once more' })
  await answerUntilDone(topic)
  await call('secrets.grant', { ...topic, name: 'KEY', seconds: 1 })
  await expect.poll(async () => (await call('secrets.available', topic))[0].granted).toBe(false)
  await call('agents.send', { ...topic, text: 'Once more' })
  await answerUntilDone(topic)
  expect(
    (await call('secrets.log', { limit: 3 })).map(({ worktree, outcome }) => `${worktree} ${outcome}`),
  ).toEqual([
    expect.stringMatching(/^topic Refused: .* has expired/),
    expect.stringMatching(/^topic Refused: KEY is not granted/),
    expect.stringMatching(/^other Refused: KEY is not granted/),
  ])
  expect(api.requests).toHaveLength(answered)

  const running = await until(topic, 'done')
  const processes = treeOf(await listProcesses(), [running.pid!])
  const screen = await screenOf(running)
  writeFileSync(join(spinney.home, 'host.log'), btoa(`planted ${CONTROL}`), { flag: 'a' })
  const search = (value: string) => ({
    model: model.requests.some(({ body }) => holds(body, value)),
    transcript: filesHolding(home.path, value).some((path) => path.endsWith('.jsonl')),
    home: filesHolding(home.path, value).length > 0,
    screen: holds(screen, value),
    wal: filesHolding(spinney.home, value).some((path) => path.endsWith('spinney.db-wal')),
    log: filesHolding(spinney.home, value).some((path) => path.endsWith('host.log')),
    dataFolder: filesHolding(spinney.home, value).length > 0,
    worktree: filesHolding(topic.path, value).length > 0,
    ...Object.fromEntries(
      ['environ', 'cmdline'].map((part) => [
        part,
        processes.some(
          (pid) => existsSync(`/proc/${pid}`) && holds(readFileSync(`/proc/${pid}/${part}`), value),
        ),
      ]),
    ),
  })
  const placesWhere = (value: string, found: boolean) =>
    Object.entries(search(value)).flatMap(([place, has]) => (has === found ? [place] : []))
  expect(placesWhere(CONTROL, false)).toEqual([])
  expect(placesWhere(VALUE, true)).toEqual([])
})
