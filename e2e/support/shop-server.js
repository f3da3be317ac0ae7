// The web app and the API of a small project. Each reads its version from the checkout that it runs in.
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'

const { SPINNEY_PORT, SPINNEY_RUN_API_PORT } = process.env
const role = process.argv[2]
const version = readFileSync('version.txt', 'utf8')

createServer(async (request, response) => {
  if (role === 'api') return response.end(`API ${version}`)
  const api = await fetch(`http://127.0.0.1:${SPINNEY_RUN_API_PORT}`).then(
    (reply) => reply.text(),
    () => 'no API',
  )
  response.setHeader('content-type', 'text/html')
  if (request.url === '/sign-in') response.setHeader('set-cookie', `user=${version}`)
  response.end(`<title>Shop</title><h1>Web ${version}</h1><h2>${api}</h2><p>Cookie: ${request.headers.cookie ?? 'none'}</p>
    <a href="/sign-in">Sign in</a> <input aria-label="Note">`)
}).listen(Number(SPINNEY_PORT), '127.0.0.1', () => console.log(`${role} is on ${SPINNEY_PORT}`))
