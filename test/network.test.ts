import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startGitHub, TOKEN } from './support/github.ts'
import { startKeychain } from './support/keychain.ts'
import { startKeyedApi } from './support/keyed-api.ts'
import { PROXY_PASSWORD, startPrivateNetwork } from './support/private-network.ts'
import { addProject, startSpinney } from './support/project.ts'
import { isolatedEnvironment, temporaryFolder } from './support/sandbox.ts'

/** As in a desktop app, the variables are not the host's own: only a login shell has them. */
function startWithProfile(variables: Record<string, string>, more = {}) {
  const env = isolatedEnvironment(temporaryFolder())
  for (const [name, value] of Object.entries(variables))
    appendFileSync(join(env.HOME, '.profile'), `export ${name}='${value}'\n`)
  return startSpinney({ ...env, ...more })
}

test('a forge with a private authority is reached through the login’s proxy, and refused without that trust', async () => {
  const github = await startGitHub()
  const network = await startPrivateNetwork(github.url)
  onTestFinished(() => [network, github].forEach((each) => each.stop()))
  github.model.addIssue('Export orders')
  async function search(server: string, variables: Record<string, string>) {
    const spinney = startWithProfile({ ...variables, GH_HOST: server, GH_ENTERPRISE_TOKEN: TOKEN })
    const { call, projectId, repo } = await addProject(spinney)
    repo.git('remote', 'add', 'origin', `${server}/owner/shop.git`)
    return call('tickets.search', { projectId, kind: 'issue', query: '', page: 1 }).catch((error) => error)
  }
  const found = { tickets: [{ title: 'Export orders' }] }
  const trusted = { NODE_EXTRA_CA_CERTS: network.authority }

  expect(await search(network.proxied, { HTTPS_PROXY: network.proxy })).toMatchObject({
    code: 'offline',
    hint: expect.stringContaining('authority'),
  })
  expect(github.requests).toEqual([])
  const refused = await search(network.proxied, {
    ...trusted,
    HTTPS_PROXY: network.proxy.replace('me:', 'other:'),
  })
  expect([refused.message.includes('407'), refused.message.includes(PROXY_PASSWORD)]).toEqual([true, false])

  network.tunnels.length = 0
  const withoutScheme = network.proxy.replace('http://', '')
  expect(
    await search(network.direct, { SSL_CERT_FILE: network.authority, https_proxy: withoutScheme }),
  ).toMatchObject(found)
  await search(network.proxied, { ...trusted, HTTPS_PROXY: network.proxy, NO_PROXY: 'other.test, localhost' })
  expect(network.tunnels).toEqual([])
  expect(await search(network.proxied, { ...trusted, https_proxy: withoutScheme })).toMatchObject(found)
  expect(network.tunnels).toEqual([new URL(network.proxied).host])
})

test('a key goes the same way to its API', async () => {
  const [api, keychain] = await Promise.all([startKeyedApi('sk_live_private'), startKeychain()])
  const network = await startPrivateNetwork(api.origin)
  onTestFinished(() => [network, api, keychain].forEach((each) => each.stop()))
  const spinney = startWithProfile(
    { HTTPS_PROXY: network.proxy, SSL_CERT_DIR: join(network.authority, '..') },
    keychain.env,
  )
  const { worktreeId } = await (await addProject(spinney)).create('topic')
  await spinney.run(['secret', 'set', 'KEY', '--origin', network.proxied], { input: 'sk_live_private' })
  await spinney.json('secret', 'grant', 'KEY', 'topic')
  const reply = await spinney.call('secrets.fetch', { worktreeId, name: 'KEY', method: 'GET', path: '/' })
  expect([JSON.parse(reply.body), network.tunnels.length]).toEqual([
    { balance: 4217, sent: 'Bearer [secret:KEY]' },
    1,
  ])
})
