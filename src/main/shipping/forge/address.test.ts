import { expect, test } from 'vitest'
import { isOn, parseAddress } from './address.ts'

test.each([
  ['https://github.com/owner/shop.git', 'github.com'],
  ['https://name:password@GitHub.com/owner/shop/', 'github.com'],
  ['git@github.com:owner/shop.git', 'github.com'],
  ['ssh://git@ssh.github.com:443/owner/shop.git', 'github.com'],
  ['work:owner/shop', 'work'],
  ['git@code.example.invalid:/owner/shop.git', 'code.example.invalid'],
  ['https://example.invalid:8443/gitea/owner/shop.git', 'example.invalid'],
])('%s', (remote, hostname) => {
  expect(parseAddress(remote)).toMatchObject({ hostname, repository: 'owner/shop' })
})

test.each([
  '/srv/owner/shop.git',
  '../shop',
  'C:/owner/shop',
  'file:///owner/shop',
  'ext::sh -c owner/shop',
  'https://github.com/shop',
])('%s is on no forge', (remote) => expect(parseAddress(remote)).toBeNull())

test('a server is not its neighbour on another port, or a name that merely starts like it', () => {
  const on = (remote: string) => isOn('https://code.example.invalid', parseAddress(remote)!)
  expect(['https://code.example.invalid/a/b', 'ssh://code.example.invalid:2222/a/b'].map(on)).toEqual([
    true,
    true,
  ])
  expect(['https://code.example.invalid:8443/a/b', 'https://code.example.invalid.test/a/b'].map(on)).toEqual([
    false,
    false,
  ])
})
