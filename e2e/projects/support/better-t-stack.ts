import { DatabaseSync } from 'node:sqlite'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import type { Checkout } from '../../../test/support/repository.ts'
import type { Desktop } from '../../support/spinney.ts'
import { get, serverTables, sqliteTables, type Project } from './proof.ts'
import { replaceIn, scaffold, sh, useNodeTools, useServer } from './tools.ts'

const COMMON =
  '--frontend tanstack-router --backend hono --runtime node --orm drizzle --api trpc --auth better-auth --payments none --examples todo --db-setup none --web-deploy none --server-deploy none --no-install --no-git --disable-analytics'

/** Vite, Hono and Drizzle, installed and migrated. Its server keeps the port 3000 that the scaffold fixes. */
export async function betterTStack(
  spinney: Desktop,
  manager: 'pnpm' | 'bun',
  database: 'postgres' | 'sqlite',
): Promise<Project> {
  useNodeTools(spinney)
  const addons = manager === 'pnpm' ? 'turborepo' : 'none'
  const main = await scaffold(
    spinney,
    `create-better-t-stack create shop ${COMMON} --package-manager ${manager} --database ${database} --addons ${addons}`,
  )
  replaceIn(main, 'apps/server/src/index.ts', 'port: 3000,', 'port: 3000, hostname: "127.0.0.1",')
  replaceIn(main, 'apps/server/src/index.ts', '"OK"', '"original"')
  replaceIn(main, 'apps/web/index.html', /<title>.*</, '<title>original<')
  const server = database === 'postgres' ? await useServer(spinney, 'postgres') : null
  if (server) replaceIn(main, 'apps/server/.env', /^DATABASE_URL=.*/m, `DATABASE_URL=${server.url('shop')}`)
  await sh(
    spinney,
    main.path,
    `${manager} install; cd packages/db; ${manager} run db:generate; ${manager} run db:migrate`,
  )
  main.commit()
  const fromMain = 'CREATE TABLE from_main (id integer)'
  if (server) server.run('shop', fromMain)
  else new DatabaseSync(join(main.path, 'local.db')).exec(fromMain)

  return {
    main,
    ignored: ['apps/server/.env', 'apps/web/.env'],
    edit(checkout: Checkout, name: string) {
      replaceIn(checkout, 'apps/server/src/index.ts', '"original"', `"${name}"`)
      replaceIn(checkout, 'apps/web/index.html', 'original', name)
      const [module, table] = server ? ['pg-core', 'pgTable'] : ['sqlite-core', 'sqliteTable']
      checkout.write({
        'packages/db/src/schema/index.ts': `${checkout.read('packages/db/src/schema/index.ts')}\nimport { integer, ${table} } from "drizzle-orm/${module}";\nexport const own = ${table}("made_by_${name}", { id: integer() });\n`,
      })
      return sh(spinney, join(checkout.path, 'packages/db'), `${manager} run db:generate`)
    },
    async visit({ web }) {
      const page = await get(web)
      // The address that the page's own code is given.
      const client = await get(web, '/src/utils/trpc.ts')
      const sources = [
        page,
        client,
        ...(await Promise.all([...page.matchAll(/src="(\/[^"]+)"/g)].map(([, path]) => get(web, path)))),
      ]
      const [api] = /http:\/\/localhost:\d+/.exec(
        sources.slice(1).join('\n').replaceAll(new URL(web).origin, ''),
      )!
      const answer = await fetch(api, { headers: { origin: new URL(web).origin } })
      expect(answer.headers.get('access-control-allow-origin')).toBe(new URL(web).origin)
      expect(await get(api, '/trpc/todo.getAll')).toContain('"data"')
      return [/<title>(.*)</.exec(page)![1], await answer.text()]
    },
    tables: (checkout) =>
      server ? serverTables(server, checkout, 'apps/server/.env') : sqliteTables(checkout, 'local.db'),
  }
}
