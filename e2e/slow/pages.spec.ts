// The deep check's pages, with no window open.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { Checkout } from '../../test/support/repository.ts'
import { setupFile, test } from '../support/spinney.ts'

const SERVER = `const { readFileSync } = require('node:fs')
require('node:http').createServer(({ url }, response) => {
  response.setHeader('content-type', 'text/html')
  try {
    response.end(readFileSync('pages' + (url === '/' ? '/home' : url)))
  } catch {
    response.writeHead(404).end('Not found')
  }
}).listen(process.env.PORT, '127.0.0.1')
`
const OLD_ERROR = `<script>console.error('Old trouble at ' + location.href)</script>`

test('only what is wrong on the branch alone is held against it', async ({ spinney }) => {
  delete spinney.env.DISPLAY
  const repository = spinney.repository({
    ...setupFile({
      run: [{ name: 'web', page: '/', steps: ['node server.js'] }],
      pages: ['/cart', 'web:/help'],
    }),
    'server.js': SERVER,
    'pages/home': `<h1>Home</h1>${OLD_ERROR}`,
    'pages/cart': '<h1>Cart</h1>',
    'pages/help': '<h1>Help</h1>',
  })
  const topic = new Checkout(
    (await spinney.cli(repository, 'new', 'topic', '--agent', 'none', '--trust')).path,
    spinney.env,
  )
  const deep = (...more: string[]) => spinney.cli(repository, 'check', 'topic', '--deep', ...more)

  topic.write({ 'pages/home': `<h1>Welcome</h1>${OLD_ERROR}`, 'pages/new': '<h1>New</h1>' })
  const harmless = await deep('--page', '/new')
  expect(harmless.flags).toEqual([])
  expect(harmless.deep.pages.map(({ path, difference }) => [path, difference.share > 0])).toEqual([
    ['/', true],
    ['/cart', false],
    ['/help', false],
    ['/new', true],
  ])
  expect(harmless.deep.pages[0].branch.errors).toEqual(['Old trouble at /'])

  topic
    .write({ 'pages/home': '<img src="/logo.png"><h1>Home</h1>', 'pages/cart': '', 'pages/new': '' })
    .git('rm', '-q', 'pages/help')
  const broken = await deep()
  expect(broken.deep.pages.map(({ fault }) => fault)).toEqual([
    'has 1 new error',
    'is blank',
    'answers 404',
    'is blank',
  ])
  expect(broken.deep.pages[0].newErrors).toEqual(['/logo.png answers 404'])
  expect(readdirSync(join(spinney.product.home, 'pictures'), { recursive: true })).toHaveLength(2 + 4 * 3)

  topic.write({ 'server.js': 'throw new Error("No start")' })
  const dead = await deep()
  expect(dead.flags[0]).toMatchObject({
    kind: 'page-broken',
    detail: expect.stringContaining('does not load'),
  })
  expect(dead.deep.pages[0].newErrors[0]).toContain('No start')

  for (const page of ['//elsewhere.invalid/', 'cart', 'nothing:/cart'])
    expect(
      (await spinney.product.run(['check', 'topic', '--page', page], { cwd: repository.path })).code,
    ).toBe(1)
  expect(repository.git('worktree', 'list')).not.toContain('scratch')
})
