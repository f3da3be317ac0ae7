// What the GitHub stand-in knows: real bare repositories, and the issues and pull requests about them.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { Checkout } from './repository.ts'
import { temporaryFolder } from './sandbox.ts'

export class GitHubModel {
  readonly root = temporaryFolder()
  readonly tickets = []
  /** Check runs and commit statuses, in GraphQL's shapes, by commit. */
  readonly checks = new Map<string, object[]>()
  readonly logs = new Map<string, string>()
  readonly settings = {
    mergeCommitAllowed: false,
    squashMergeAllowed: true,
    rebaseMergeAllowed: false,
    viewerDefaultMergeMethod: 'MERGE',
  }
  protectedBranches: string[] = []
  /** What branch protection requires of every base, and what its rulesets say, in REST's shape. */
  requiredChecks: string[] = []
  rules: object[] = []
  mergeQueue = false
  /** Each repository's name before a rename, and its name now. */
  readonly renamed = new Map<string, string>()
  /** What a fine-grained token is refused: each check run, or with no leave to read statuses, all checks. */
  forbidden: 'check runs' | 'all checks' | null = null
  url = ''
  private readonly env: Record<string, string | undefined>

  constructor(env: Record<string, string | undefined>) {
    this.env = env
  }

  nameNow(name = 'owner/shop') {
    return this.renamed.get(name) ?? name
  }

  bare(name = 'owner/shop') {
    return new Checkout(join(this.root, `${name}.git`), this.env)
  }

  /** Copies a repository to the server, and gives it that as a remote. */
  host(repository: Checkout, name = 'owner/shop', remote = 'origin') {
    const bare = this.bare(name)
    mkdirSync(bare.path, { recursive: true })
    repository.git('clone', '-q', '--bare', '.', bare.path)
    bare.git('config', 'http.receivepack', 'true')
    repository.git('remote', 'add', remote, bare.path)
    repository.git('fetch', '-q', remote)
    repository.git('remote', 'set-url', remote, `${this.url}/${name}.git`)
    return repository
  }

  /** Someone else's checkout. It works on disk, since a blocking Git call could not reach this process's server. */
  clone(name = 'owner/shop') {
    const checkout = new Checkout(temporaryFolder(), this.env)
    checkout.git('clone', '-q', this.bare(name).path, '.')
    return checkout
  }

  addIssue(title: string, body: string | null = '', comments: string[] = []) {
    const ticket = { number: this.tickets.length + 1, title, body, comments, state: 'OPEN' }
    this.tickets.push(ticket)
    return ticket
  }

  addPull(
    title: string,
    branch: string,
    { repository = 'owner/shop', base = 'main', body = '', draft = false } = {},
  ) {
    const pull = {
      repository,
      branch,
      base,
      draft,
      threads: [],
      reviews: [],
      computing: false,
      queued: false,
    }
    const added = Object.assign(this.addIssue(title, body), pull)
    this.headOf(added)
    return added
  }

  /** Brings `refs/pull/N/head` up to date while it is open. */
  headOf({ number, state, repository, branch }) {
    const ref = `refs/pull/${number}/head`
    if (state === 'OPEN' && repository === 'owner/shop')
      this.bare().git('update-ref', ref, `refs/heads/${branch}`)
    else if (state === 'OPEN')
      this.bare().git('fetch', '-q', this.bare(repository).path, `+refs/heads/${branch}:${ref}`)
    return this.bare().git('rev-parse', ref)
  }

  /** As on GitHub, the earlier runs of that name stay in the commit's list. */
  setCheckRun(
    commit: string,
    name: string,
    conclusion: string | null,
    log = '',
    { workflow = 'CI', event = 'pull_request' } = {},
  ) {
    const job = String(40_000_000_000 + this.logs.size)
    this.logs.set(job, log)
    const detailsUrl = `${this.url}/owner/shop/actions/runs/1/job/${job}`
    const run = {
      __typename: 'CheckRun',
      name,
      status: conclusion ? 'COMPLETED' : 'IN_PROGRESS',
      conclusion,
      detailsUrl,
      startedAt: new Date(this.logs.size * 1000).toISOString(),
      checkSuite: { workflowRun: { event, workflow: { name: workflow } } },
    }
    this.checks.set(commit, [...(this.checks.get(commit) ?? []), run])
  }

  /** Null if it conflicts. */
  mergedTree(pull) {
    try {
      return this.bare().git('merge-tree', '--write-tree', pull.base, `refs/pull/${pull.number}/head`)
    } catch {
      return null
    }
  }

  squash(pull) {
    const bare = this.bare()
    pull.mergeCommit = bare.git(
      'commit-tree',
      '-p',
      pull.base,
      '-m',
      `${pull.title} (#${pull.number})`,
      this.mergedTree(pull),
    )
    bare.git('update-ref', `refs/heads/${pull.base}`, pull.mergeCommit)
    Object.assign(pull, { state: 'MERGED', queued: false })
    const closed = this.tickets[Number(/Closes #(\d+)/.exec(pull.body)?.[1]) - 1]
    if (closed) closed.state = 'CLOSED'
  }
}
