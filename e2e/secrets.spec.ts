import { expect } from '@playwright/test'
import { startKeychain } from '../test/support/keychain.ts'
import { filesHolding } from '../test/support/leaks.ts'
import { audit } from './support/audit.ts'
import { test } from './support/spinney.ts'

const VALUE = 'sk_live_51HqZr7Lm2vXc9TbW4'

test('a key is added, granted, used from a terminal, revoked and deleted', async ({ spinney }) => {
  const keychain = await startKeychain()
  Object.assign(spinney.env, keychain.env)
  spinney.afterwards.push(keychain.stop)
  const repository = spinney.repository({ '.gitignore': '.env\n' })
  repository.write({ '.env': 'LOG_LEVEL=debug\nMAIL_TOKEN=9f8e7d6c5b4a39281706\n' })
  const page = await spinney.launch(repository)
  await spinney.command('Secrets')
  await expect(page.getByText('No secrets yet')).toBeVisible()

  await spinney.button('Add a secret').click()
  await page.getByLabel('Name', { exact: true }).fill('STRIPE_KEY')
  await page.getByLabel('Value', { exact: true }).fill(VALUE)
  await page.getByLabel('Address').fill('http://api.example.com')
  await spinney.button('Save').click()
  await expect(page.getByRole('alert')).toContainText('must be an HTTPS origin')
  await page.getByLabel('Address').fill('https://api.example.com')
  await page.getByLabel('Only these methods').fill('GET')
  await audit(page, 'add')
  await spinney.button('Save').click()

  await spinney.button('Import from .env').click()
  await expect(page.getByRole('checkbox', { checked: true })).toHaveAccessibleName('MAIL_TOKEN')
  await audit(page, 'import')
  await spinney.button('Import 1 key').click()
  const secrets = page.getByRole('list', { name: 'Secrets' }).getByRole('listitem')
  await expect(secrets).toHaveText([/MAIL_TOKEN/, /STRIPE_KEY.*https:\/\/api.example.com · GET/])
  await spinney.button('Grant STRIPE_KEY').click()
  await audit(page, 'grant')
  await spinney.button('Grant').click()
  await expect(secrets.last()).toContainText('asks before each command')

  await expect(page.getByRole('dialog', { name: /^Grant/ })).toBeHidden()
  await spinney.shortcut('Digit0')
  await expect(spinney.card('Git')).toBeVisible()
  const terminal = await spinney.openTerminal()
  await spinney.type('spinney secret run STRIPE_KEY -- printenv STRIPE_KEY')
  await expect(terminal).toContainText('once, always, no?')
  await spinney.type('once')
  await expect(terminal).toContainText('[secret:STRIPE_KEY]')

  await spinney.command('Secrets')
  await expect(page.getByRole('row', { name: /printenv/ })).toContainText('Exit code 0')
  await audit(page, 'secrets')
  await spinney.button('Revoke').click()
  await expect(spinney.button('Revoke')).toBeHidden()
  await spinney.button('Edit STRIPE_KEY').click()
  await expect(page.getByLabel('New value')).toHaveValue('')
  await page.getByLabel('New value').fill('1234')
  await spinney.button('Save').click()
  await expect(page.getByText('under eight characters')).toBeVisible()
  await spinney.button('Delete STRIPE_KEY').click()
  await spinney.button('Delete').click()
  await expect(secrets).toHaveCount(1)
  expect(filesHolding(spinney.product.home, VALUE)).toEqual([])
})
