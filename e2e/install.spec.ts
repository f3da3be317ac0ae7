import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { ask, connectDevice, offerLink } from '../test/support/device.ts'
import { startKeychain } from '../test/support/keychain.ts'
import { setupFile, test } from './support/spinney.ts'

test('the app puts its command on the PATH, and that command opens the app and uses the keychain', async ({
  spinney,
}) => {
  test.skip(process.platform === 'win32', 'It would change the PATH of the real user.')
  const keychain = await startKeychain()
  Object.assign(spinney.env, keychain.env)
  spinney.afterwards.push(keychain.stop)
  const repository = spinney.repository()
  const page = await spinney.launch()
  await spinney.command('Settings: This machine')
  await expect(page.getByText('It answers.')).toBeVisible()
  await spinney.button('Put it on the PATH').click()
  await expect(page.getByText(/^Installed .*spinney$/)).toBeVisible()
  await spinney.quit()

  const { SPINNEY_HOME, HOME } = spinney.env
  const env = { ...spinney.env, PATH: `${join(HOME, '.local/bin')}:${spinney.env.PATH}` }
  const shell = (script: string) =>
    execFileSync('bash', ['-ec', script], { cwd: repository.path, env, encoding: 'utf8' })
  shell('spinney .')
  await expect
    .poll(() => JSON.parse(shell('spinney --json host status')))
    .toMatchObject({ windows: 1, home: SPINNEY_HOME })
  expect(
    shell(`spinney new topic --agent none >/dev/null 2>&1
      echo a-long-enough-value | spinney secret set KEY >/dev/null
      spinney secret grant KEY main --always >/dev/null
      spinney secret run KEY -- printenv KEY
      eval "$(spinney completion bash)"
      complete_line() { COMP_WORDS=(spinney "$@"); COMP_CWORD=$#; _spinney; echo "\${COMPREPLY[@]}"; }
      complete_line secr; complete_line secret grant KEY t; complete_line merge --sq`),
  ).toBe('[secret:KEY]\nsecret\ntopic\n--squash\n')
})

test('its own Electron takes a picture of a page, with no window open', async ({ spinney }) => {
  const server = `require('node:http').createServer((_, response) => response.end('Shop')).listen(process.env.PORT, '127.0.0.1')`
  const repository = spinney.repository({
    'server.js': server,
    ...setupFile({ run: [{ name: 'web', page: '/', steps: ['node server.js'] }] }),
  })
  await spinney.cli(repository, 'new', 'topic', '--agent', 'none', '--trust')
  const { deep } = await spinney.cli(repository, 'check', 'topic', '--deep')
  expect(deep).toMatchObject({ notes: [], pages: [{ branch: { status: 200 }, difference: { share: 0 } }] })
})

test('an installed copy serves its page, and pairs a device', async ({ spinney }) => {
  const { url, pairingUrl } = await spinney.cli(null, 'serve', '--port', '0')
  expect((await ask(url, '/')).body).toContain('manifest.webmanifest')
  const device = await connectDevice(url, (await offerLink(pairingUrl)).body)
  expect(await device.call('notifications.pushKey', {})).toHaveLength(87)
})
