import { expect, test } from 'vitest'
import { isOnThisMachine, sourceOf } from './sources.ts'

const read = (value: string) => sourceOf(new Map([['URL', value]]), 'URL')

test.each([
  [
    'postgres://app:p@ss#1%@localhost:5433/shop?schema=public',
    { user: 'app', password: 'p@ss#1%', port: '5433', name: 'shop' },
    'postgres://app:p@ss#1%@localhost:5433/copy?schema=public',
  ],
  [
    'postgresql+psycopg:///shop?host=/run/postgresql',
    { host: '/run/postgresql', name: 'shop' },
    'postgresql+psycopg:///copy?host=/run/postgresql',
  ],
  ['postgres://app@[::1]', { name: 'app' }, 'postgres://app@[::1]/copy'],
  [
    'jdbc:mariadb://127.0.0.1/my%20shop?user=app',
    { engine: 'mysql', user: 'app', name: 'my shop' },
    'jdbc:mariadb://127.0.0.1/copy?user=app',
  ],
  ['sqlite:////var/shop.db', { engine: 'sqlite', name: '/var/shop.db' }, 'sqlite:///copy'],
])('%s', (value, parts, rewritten) => {
  const source = read(value)!
  expect([source, source.valueFor('copy'), isOnThisMachine(source)]).toMatchObject([parts, rewritten, true])
})

test.each([
  'postgres://localhost.example.com/shop',
  'postgres://localhost:pw@db.example.com/shop',
  'postgres://localhost/shop?host=db.example.com',
  'postgres://localhost:5432,db.example.com:5432/shop',
])('%s is not on this machine', (value) => {
  expect(isOnThisMachine(read(value)!)).toBe(false)
})

test.each([
  'sqlite:///shop.db',
  'file:./dev.db',
  'file:/var/log/app',
  'redis://localhost',
  'postgres://localhost/a?dbname=b',
  'mysql://localhost',
])('%s names nothing to copy', (value) => expect(read(value)).toBeNull())
