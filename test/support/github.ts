// A stand-in for GitHub Enterprise on loopback. Git is served by Git; each API request and reply is checked
// against GitHub's schemas, and what does not fit is kept in `violations`.
import { spawn } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { graphql } from 'graphql'
import { Forbidden, graphOf } from './github-graph.ts'
import { GitHubModel } from './github-model.ts'
import { graphqlSchema, restOperation } from './github-schemas.ts'

export const TOKEN = 'stand-in-token-5f2c'
const REPO = '/repos/{owner}/{repo}'

function routesOf(model: GitHubModel) {
  const user = { login: 'guest' }
  const html_url = ({ number, branch }) => `${model.url}/owner/shop/${branch ? 'pull' : 'issues'}/${number}`
  const common = (ticket) => ({
    number: ticket.number,
    title: ticket.title,
    body: ticket.body,
    user,
    html_url: html_url(ticket),
  })
  const asIssue = (ticket) => ({ ...common(ticket), pull_request: ticket.branch ? {} : undefined })
  const asPull = (pull) => ({
    ...common(pull),
    base: { ref: pull.base },
    node_id: String(pull.number),
    stack: pull.stack,
    head: {
      ref: pull.branch,
      sha: model.headOf(pull),
      repo: { full_name: model.nameNow(pull.repository), clone_url: `${model.url}/${pull.repository}.git` },
    },
  })
  const open = () => model.tickets.filter(({ state }) => state === 'OPEN').reverse()
  const page = (all: object[], url: URL, wrap = (items: object[]): unknown => items) => {
    const [size, number] = [
      Number(url.searchParams.get('per_page') ?? 30),
      Number(url.searchParams.get('page') ?? 1),
    ]
    url.searchParams.set('page', String(number + 1))
    return [
      200,
      wrap(all.slice((number - 1) * size, number * size)),
      number * size < all.length ? { link: `<${url}>; rel="next"` } : {},
    ]
  }
  const about = (answer) => (request) => {
    const ticket = model.tickets[request.last - 1]
    return ticket ? answer(ticket, request) : [404, { message: 'Not Found' }]
  }
  return {
    'GET /user': () => [200, { login: 'owner' }],
    'GET /search/issues': ({ url }) => {
      const words = url.searchParams.get('q').split(' ')
      if (!words.includes(`repo:${model.nameNow()}`))
        return [422, { message: 'The listed users and repositories cannot be searched' }]
      const found = open().filter(
        ({ title, branch }) =>
          words.includes(branch ? 'is:pull-request' : 'is:issue') &&
          words.every((word) => word.includes(':') || title.includes(word)),
      )
      return page(found.map(asIssue), url, (items) => ({ items, total_count: found.length }))
    },
    [`GET ${REPO}`]: ({ url }) => [200, { full_name: url.pathname.split('/repos/')[1] }],
    [`GET ${REPO}/issues`]: ({ url }) => page(open().map(asIssue), url),
    [`GET ${REPO}/issues/{issue_number}`]: about((ticket) => [200, asIssue(ticket)]),
    [`GET ${REPO}/issues/{issue_number}/comments`]: about(({ comments }, { url }) =>
      page(
        comments.map((body) => ({ body, user })),
        url,
      ),
    ),
    [`POST ${REPO}/issues/{issue_number}/comments`]: about(({ comments }, { body: { body } }) => {
      comments.push(body)
      return [201, { body, user }]
    }),
    [`GET ${REPO}/pulls`]: ({ url }) =>
      page(
        open()
          .filter(({ branch }) => branch)
          .map(asPull),
        url,
      ),
    [`GET ${REPO}/pulls/{pull_number}`]: about((pull) => [200, asPull(pull)]),
    [`PATCH ${REPO}/pulls/{pull_number}`]: about((pull, { body }) => [
      200,
      asPull(Object.assign(pull, body)),
    ]),
    [`POST ${REPO}/pulls`]: ({ body: { head, title, ...rest } }) => {
      const [owner, branch] = head.split(':')
      const repository = ['owner/shop', 'me/shop'].find((name) => model.nameNow(name).startsWith(`${owner}/`))
      if (!repository) return [422, { message: 'The head is invalid' }]
      if (!model.bare().git('branch', '--list', rest.base))
        return [
          422,
          {
            message: 'Validation Failed',
            errors: [{ resource: 'PullRequest', field: 'base', code: 'invalid' }],
          },
        ]
      return [201, asPull(model.addPull(title, branch, { ...rest, repository }))]
    },
    [`PUT ${REPO}/pulls/{pull_number}/merge`]: about((pull, { body }) => {
      pull.beforeMerge?.()
      if (pull.stack) return [403, { message: 'Merging stacked PRs via this endpoint is not supported.' }]
      if (body.sha !== model.headOf(pull)) return [409, { message: 'Head branch was modified.' }]
      if (pull.refusal || body.merge_method !== 'squash')
        return [405, { message: pull.refusal ?? 'That method is not allowed.' }]
      model.squash(pull)
      return [200, { merged: true, sha: pull.mergeCommit }]
    }),
    [`PUT ${REPO}/pulls/{pull_number}/merge-async`]: about((pull, { body }) => {
      pull.merging = body
      const details = {
        message: 'Merge request enqueued.',
        uuid: String(pull.number),
        expected_head_sha: body.sha,
      }
      return [202, { status: 'pending', details }]
    }),
    [`GET ${REPO}/pulls/{pull_number}/merge-async/{uuid}`]: about((pull) => {
      const queues = pull.merging.merge_action === 'merge_queue'
      const refusal =
        queues && pull.merging.merge_method ? 'Custom merge params are not supported' : pull.refusal
      if (refusal) return [200, { status: 'failed', details: { message: refusal } }]
      if (queues) pull.queued = true
      else model.squash(pull)
      return [200, { status: queues ? 'enqueued' : 'merged', details: { message: 'Done.' } }]
    }),
    [`GET ${REPO}/branches/{branch}`]: ({ last }) => [
      200,
      {
        name: last,
        protected: model.protectedBranches.includes(last),
        protection: { required_status_checks: { contexts: model.requiredChecks } },
      },
    ],
    [`GET ${REPO}/rules/branches/{branch}`]: ({ url }) => page(model.rules, url),
    [`GET ${REPO}/actions/jobs/{job_id}/logs`]: ({ last, storage }) => [
      302,
      undefined,
      { location: `${storage}/${last}` },
    ],
  }
}

async function serveGit(
  root: string,
  env,
  request: IncomingMessage,
  url: URL,
  body: Buffer,
  response: ServerResponse,
) {
  const cgi = {
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: '1',
    REQUEST_METHOD: request.method,
    PATH_INFO: url.pathname,
    QUERY_STRING: url.search.slice(1),
    CONTENT_TYPE: request.headers['content-type'],
    HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
  }
  const git = spawn('git', ['http-backend'], { env: { ...env, ...cgi }, stdio: ['pipe', 'pipe', 'ignore'] })
  git.stdin.on('error', () => {}).end(body)
  const output = await buffer(git.stdout)
  const split = output.indexOf('\r\n\r\n')
  const { Status = '200', ...headers } = Object.fromEntries(
    String(output.subarray(0, split))
      .split('\r\n')
      .map((line) => line.split(': ')),
  )
  response.writeHead(parseInt(Status), headers).end(output.subarray(split + 4))
}

async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1')
  await once(server, 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  }
}

export async function startGitHub(env: Record<string, string | undefined> = process.env) {
  const model = new GitHubModel(env)
  const routes = Object.entries(routesOf(model))
  const state = {
    /** `METHOD path status` of each API request. */
    requests: [] as string[],
    violations: [] as string[],
    /** Answers every API request in place of the real route while it is set. */
    fault: null as 'offline' | [status: number, body: object, headers?: object] | null,
  }
  // Job logs live on another origin, which must never see the token.
  const storage = await listen((request, response) => {
    if (request.headers.authorization) state.violations.push('The token left its host')
    response.writeHead(200, { 'content-type': 'text/plain' }).end(model.logs.get(request.url.slice(1)))
  })

  async function answer({ method, headers }: IncomingMessage, url: URL, body) {
    if (state.fault) return state.fault
    if (headers.authorization !== `token ${TOKEN}`) return [401, { message: 'Bad credentials' }]
    if (url.pathname === '/api/graphql') {
      const result = await graphql({
        schema: graphqlSchema,
        source: body.query,
        variableValues: body.variables,
        rootValue: graphOf(model),
      })
      const errors = result.errors?.map((error) => {
        if (!(error.originalError instanceof Forbidden)) throw error
        return { type: 'FORBIDDEN', path: error.path, message: error.message }
      })
      return [200, { data: result.data, errors }]
    }
    const [, named] = /^\/api\/v3\/repos\/([^/]+\/[^/]+)/.exec(url.pathname) ?? []
    if (model.renamed.has(named))
      return [method === 'GET' ? 301 : 307, {}, { location: url.href.replace(named, model.nameNow(named)) }]
    for (const [route, handle] of routes) {
      const match = new RegExp(`^${route.replace(/\{\w+\}/g, '([^/]+)')}$`).exec(
        `${method} ${url.pathname.replace(/^\/api\/v3/, '')}`,
      )
      if (!match) continue
      const operation = restOperation(route)
      operation.checkRequest(url.searchParams, body)
      const [status, value, extra] = handle({ url, body, last: match.at(-1), storage: storage.url })
      const reply = operation.reply(status, value)
      if (method !== 'GET' || status !== 200) return [status, reply, extra]
      const etag = `"${createHash('sha1').update(JSON.stringify(reply)).digest('hex')}"`
      return headers['if-none-match'] === etag ? [304] : [200, reply, { ...extra, etag }]
    }
    throw new Error(`No route for ${method} ${url.pathname}`)
  }

  const server = await listen(async (request: IncomingMessage, response: ServerResponse) => {
    const [url, body] = [new URL(request.url!, model.url), await buffer(request)]
    if (!url.pathname.startsWith('/api/')) return serveGit(model.root, env, request, url, body, response)
    if (state.fault === 'offline') return request.socket.destroy()
    const [status, reply, headers] = await answer(
      request,
      url,
      body.length > 0 ? JSON.parse(String(body)) : undefined,
    ).catch((error) => {
      state.violations.push(String(error))
      return [400, { message: String(error) }]
    })
    state.requests.push(`${request.method} ${url.pathname} ${status}`)
    response
      .writeHead(status, { 'content-type': 'application/json; charset=utf-8', ...headers })
      .end(JSON.stringify(reply))
  })
  model.url = server.url

  return Object.assign(state, {
    model,
    url: server.url,
    /** What makes Spinney take it for a GitHub that it may use. */
    env: { GH_HOST: server.url, GH_ENTERPRISE_TOKEN: TOKEN },
    stop() {
      server.close()
      storage.close()
    },
  })
}
