import { join } from 'node:path'
import { createRepository, type Checkout } from './repository.ts'

const SERVE_API = `require('http').createServer((request, response) => {
  response.setHeader('access-control-allow-origin', '*')
  response.end(require('fs').readFileSync('greeting.json'))
}).listen(process.env.PORT)`

/** Its page is what the API that its dotenv file names has answered. */
const SERVE_WEB = `process.loadEnvFile('.env')
require('http').createServer(async (request, response) => {
  const field = require('fs').readFileSync('field.txt', 'utf8').trim()
  const answer = await fetch(process.env.API_URL).then((found) => found.json(), () => ({}))
  response.setHeader('content-type', 'text/html')
  response.end('<h1>' + (answer[field] ?? 'No answer') + '</h1>')
}).listen(process.env.PORT)`

const CHECK_CONTRACT = `const field = require('fs').readFileSync('field.txt', 'utf8').trim()
if (!(field in require('../api/greeting.json'))) throw new Error('The API has no field ' + field)`

export const setupOf = (setup: object) => ({ '.spinney/worktree.json': JSON.stringify(setup) })

const API_SETUP = {
  run: [{ name: 'server', steps: ['node server.js'], usualPort: 4711 }],
  checks: ['node check.js'],
}
export const WEB_SETUP = {
  run: [{ name: 'site', steps: ['node server.js'], usualPort: 4712, page: '/' }],
  checks: ['node contract.js'],
}

/** An API, and a client whose checks read the API's answer in `../api`. */
export function createApiAndWeb(env: Record<string, string | undefined> = process.env) {
  const apiFiles = {
    'server.js': SERVE_API,
    'check.js': "require('./greeting.json')",
    'greeting.json': '{"text":"Hello"}\n',
    ...setupOf(API_SETUP),
  }
  const webFiles = {
    'server.js': SERVE_WEB,
    'contract.js': CHECK_CONTRACT,
    'field.txt': 'text\n',
    '.gitignore': '.env\n',
    ...setupOf(WEB_SETUP),
  }
  const api = createRepository(apiFiles, { name: 'api', env })
  const web = createRepository(webFiles, { name: 'web', env }).write({
    '.env': 'API_URL=http://localhost:4711/\n',
  })
  return { api, web }
}

/** Runs a shell command once, as soon as this repository's main has moved. */
export function onceMainMoves(repo: Checkout, command: string) {
  const hook = join(repo.path, '.git/hooks/post-merge')
  repo.write(
    {
      '.git/hooks/post-merge': `#!/bin/sh\nrm '${hook}'\nunset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE\n${command}\n`,
    },
    0o755,
  )
}
