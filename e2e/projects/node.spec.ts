import { test } from '../support/spinney.ts'
import { betterTStack } from './support/better-t-stack.ts'
import { get, proveProposal, serverTables } from './support/proof.ts'
import { replaceIn, scaffold, sh, useNodeTools, useServer } from './support/tools.ts'

const knexMigration = (table: string) =>
  `exports.up = (knex) => knex.schema.createTable('${table}', (table) => table.increments())\nexports.down = () => {}\n`

/** Turns the output of express-generator into an API on Knex. */
function addKnex(main, folder: string, client: 'mysql2' | 'pg') {
  const manifest = JSON.parse(main.read(`${folder}/package.json`))
  Object.assign(manifest.dependencies, { knex: '^3', dotenv: '^16', [client]: '*' })
  Object.assign(manifest.scripts, { migrate: 'knex migrate:latest', test: 'node --check app.js' })
  replaceIn(main, `${folder}/bin/www`, 'server.listen(port)', "server.listen(port, '127.0.0.1')")
  main.write({
    [`${folder}/package.json`]: JSON.stringify(manifest, null, 2),
    [`${folder}/knexfile.js`]: `require('dotenv').config()\nmodule.exports = { client: '${client}', connection: process.env.DATABASE_URL }\n`,
    [`${folder}/migrations/1_start.js`]: knexMigration('orders'),
    [`${folder}/routes/users.js`]: `const knex = require('knex')(require('../knexfile'))
module.exports = require('express').Router().get('/', (_request, response, next) => knex('orders').then(() => response.send('original'), next))\n`,
  })
}

test('create-better-t-stack: bun, Vite, Hono, Drizzle and SQLite', { tag: '@long' }, async ({ spinney }) => {
  await proveProposal(spinney, await betterTStack(spinney, 'bun', 'sqlite'))
})

test('create-vite and express-generator: an npm workspace with a fixed proxy, on MariaDB', async ({
  spinney,
}) => {
  useNodeTools(spinney)
  const server = await useServer(spinney, 'mariadb')
  const main = await scaffold(
    spinney,
    'mkdir shop; cd shop; create-vite client --template react --no-interactive; express --no-view api',
  )
  addKnex(main, 'api', 'mysql2')
  replaceIn(
    main,
    'client/vite.config.js',
    'plugins:',
    "server: { proxy: { '/users': 'http://localhost:3000' } },\n  plugins:",
  )
  replaceIn(main, 'client/index.html', /<title>.*</, '<title>original<')
  main.write({
    '.gitignore': 'node_modules\n.env\n',
    'api/.env': `DATABASE_URL=${server.url('shop')}\n`,
    'package.json': JSON.stringify({
      private: true,
      workspaces: ['client', 'api'],
      scripts: {
        dev: 'concurrently "npm:dev:*"',
        'dev:client': 'npm run dev -w client',
        'dev:api': 'npm start --prefix api',
      },
      devDependencies: { concurrently: '^9' },
    }),
  })
  await sh(spinney, main.path, 'npm install --no-audit; npm run migrate -w api')
  main.commit()
  server.run('shop', 'CREATE TABLE from_main (id integer)')

  await proveProposal(spinney, {
    main,
    ignored: ['api/.env', 'node_modules/.package-lock.json'],
    edit(checkout, name) {
      replaceIn(checkout, 'client/index.html', 'original', name)
      replaceIn(checkout, 'api/routes/users.js', 'original', name)
      checkout.write({ 'api/migrations/2_own.js': knexMigration(`made_by_${name}`) })
    },
    visit: async ({ client }) => [/<title>(.*)</.exec(await get(client))![1], await get(client, '/users')],
    tables: (checkout) => serverTables(server, checkout, 'api/.env'),
  })
})

test('express-generator: yarn, on PostgreSQL', { tag: '@long' }, async ({ spinney }) => {
  useNodeTools(spinney)
  const server = await useServer(spinney, 'postgres')
  const main = await scaffold(spinney, 'express --no-view --git shop')
  addKnex(main, '.', 'pg')
  main.write({
    'public/index.html': 'original',
    '.env': `PORT=4100\r\nDATABASE_URL="${server.url('shop')}" # local\r\n`,
  })
  await sh(spinney, main.path, 'yarn install; yarn migrate')
  main.commit()
  server.run('shop', 'CREATE TABLE from_main (id integer)')

  await proveProposal(spinney, {
    main,
    ignored: ['.env'],
    edit(checkout, name) {
      replaceIn(checkout, 'routes/users.js', 'original', name)
      checkout.write({ 'public/index.html': name, 'migrations/2_own.js': knexMigration(`made_by_${name}`) })
    },
    visit: async ({ web }) => [await get(web), await get(web, '/users')],
    tables: (checkout) => serverTables(server, checkout, '.env'),
  })
})
