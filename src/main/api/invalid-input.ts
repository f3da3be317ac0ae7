// Refuses a call's input in words that fit whoever made the call.
import { SpinneyError } from '../../shared/errors.ts'
import { spelledPath, type Fault } from '../../shared/faults.ts'
import type { Caller } from '../../shared/method.ts'
import { firstLine } from '../../shared/text.ts'

const MOST_FAULTS = 3

/** What the user knows an input as, where its name does not say so. A list goes by what one of its entries is. */
const KNOWN_AS = new Map(
  Object.entries({
    agents: 'agent',
    base64: 'attachment',
    body: 'text',
    budget: 'token budget',
    checkMinutes: 'time limit for checks',
    checks: 'check',
    cols: 'width',
    databases: 'database',
    dependsOn: 'dependency',
    detail: 'description',
    env: 'set of variables',
    fetchMinutes: 'time between fetches',
    format: 'header’s value',
    header: 'header’s name',
    idleDays: 'number of idle days',
    listen: 'address to listen on',
    lines: 'number of lines',
    max: 'number of lanes at once',
    maxAgents: 'cap on working agents',
    methods: 'method',
    more: 'answer',
    names: 'name',
    origin: 'API’s address',
    paths: 'path',
    pr: 'pull request',
    publicUrl: 'public address',
    rows: 'height',
    seconds: 'time in seconds',
    steps: 'step',
    tasks: 'task',
    timeoutSeconds: 'timeout in seconds',
    to: 'new path',
    url: 'address',
    verdicts: 'verdict',
    waitSeconds: 'wait in seconds',
    worktreeIds: 'worktree',
  }),
)
const LISTS = /^(agents|checks|databases|methods|names|paths|steps|tasks|verdicts)$/

function nounFor(key: string): string {
  // Any other key is the user's own, such as a variable's name.
  if (!/^[a-z][a-zA-Z\d]{0,40}$/.test(key)) return `entry “${firstLine(key, 40)}”`
  return KNOWN_AS.get(key) ?? key.replace(/Ids?$/, '').replace(/[A-Z]/g, (first) => ` ${first.toLowerCase()}`)
}

/** "the token budget", "path 2", "the title of task 3". */
function subjectOf(path: PropertyKey[]): string {
  const last = path.at(-1)
  if (last === undefined) return 'the request'
  if (typeof last === 'number') return `${nounFor(String(path.at(-2) ?? 'entry'))} ${last + 1}`
  const key = String(last)
  const entry = path.findLastIndex((each) => typeof each === 'number')
  const noun = LISTS.test(key) ? `list of ${key}` : nounFor(key)
  return `the ${noun}${entry < 0 ? '' : ` of ${subjectOf(path.slice(0, entry + 1))}`}`
}

/** An agent wrote the input's names itself, and needs them to mend its call. */
export function invalidInput(faults: Fault[], caller: Caller['kind']): SpinneyError {
  const sentences = faults.map(({ path, message }) => {
    const subject = caller === 'agent' && path.length > 0 ? `\`${spelledPath(path)}\`` : subjectOf(path)
    return `${subject.replace(/^./, (first) => first.toUpperCase())} ${message}.`
  })
  const message = [...new Set(sentences.slice(0, MOST_FAULTS))].join(' ')
  return new SpinneyError('invalid-input', message, 'Correct it, then try again.')
}
