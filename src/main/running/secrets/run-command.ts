import { spawn } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { statSync } from 'node:fs'
import { constants } from 'node:os'
import { relative, resolve } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Output } from '../../../shared/contract.ts'
import { SpinneyError } from '../../../shared/errors.ts'
import type { CommandRequest } from '../../../shared/methods/secrets.ts'
import { listSome, revealed } from '../../../shared/text.ts'
import type { Environments } from '../../checkouts/environments/index.ts'
import {
  abortable,
  endTree,
  isInside,
  newId,
  realPath,
  resolveArgv,
  type Environment,
} from '../../platform/system/index.ts'
import type { Inbox } from '../inbox/index.ts'
import { declined, type Broker, type Keys, type Use } from './broker.ts'
import { CappedText } from './capped-text.ts'
import type { Grants } from './grants.ts'

type Deps = { broker: Broker; grants: Grants; inbox: Inbox; environments: Environments }
type Result = Output<'secrets.run'>
type Asker = Omit<Use, 'names' | 'purpose'>

/** As `timeout` reports it. */
const TIMED_OUT = 124
const SIGNALLED = 128
/** A process that escaped both the tree and the tag could keep the pipes open for ever. */
const DRAIN_LIMIT_MS = 2000
const TAG = 'SPINNEY_SECRET_USE'

/** For people to read; no shell ever gets it. */
function spelledOut(command: string[]): string {
  const quote = (word: string): string =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
  return revealed(command.map(quote).join(' '))
}

function folderInside(root: string, cwd: string = '.'): string {
  const folder = realPath(resolve(root, cwd))
  if (isInside(realPath(root), folder) && statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    return folder
  throw new SpinneyError(
    'outside-checkout',
    `${cwd} is not a folder inside the worktree.`,
    'Name one that is.',
  )
}

async function confirm(
  { grants, inbox }: Deps,
  asker: Asker,
  request: CommandRequest,
  folder: string,
  keys: Keys,
): Promise<void> {
  const place = relative(realPath(asker.worktree.path), folder)
  const digest = createHash('sha256')
    .update(JSON.stringify([place, request.command]))
    .digest('hex')
  if (keys.grants.every((grant) => grants.allowsCommand(grant, digest))) return
  const question = {
    kind: 'secret',
    title: `Run this${place && ` in ${revealed(place)}`} with ${listSome(request.names, 50)}?`,
    detail: keys.mask.text(spelledOut(request.command)),
    note: 'Approving something like `npm test` approves whatever the agent writes into it.',
    choices: [
      { id: 'once', label: 'Once' },
      { id: 'always', label: 'Always for this command' },
      { id: 'no', label: 'No' },
    ],
    worktreeId: asker.worktree.id,
    agentId: asker.agentId,
  }
  const answer = await inbox.askWithin(question, keys.signal, request.waitSeconds * 1000)
  if (answer === 'no') throw declined()
  if (answer === 'always') for (const grant of keys.grants) grants.allowCommand(grant, digest)
}

async function execute(
  [program = '', ...args]: string[],
  cwd: string,
  env: Environment,
  seconds: number,
  { mask, signal }: Keys,
): Promise<Result> {
  signal.throwIfAborted()
  const child = spawn(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true })
  const [stdout, stderr] = [new CappedText(), new CappedText()]
  const drained = Promise.all([
    once(child.stdout.pipe(mask.stream()).on('data', stdout.add), 'end'),
    once(child.stderr.pipe(mask.stream()).on('data', stderr.add), 'end'),
  ])
  const limit = AbortSignal.timeout(seconds * 1000)
  const timedOut = await abortable(once(child, 'exit'), AbortSignal.any([signal, limit]))
    .then(
      () => false,
      (error: unknown) => (limit.aborted ? true : Promise.reject(error)),
    )
    // Nothing that has the value outlives the call.
    .finally(() =>
      endTree(
        child.exitCode === null && !child.signalCode && child.pid ? [child.pid] : [],
        `${TAG}=${env[TAG]}`,
        { desktopApps: true },
      ),
    )
  await Promise.race([drained, delay(DRAIN_LIMIT_MS, undefined, { ref: false })])
  child.stdout.destroy()
  child.stderr.destroy()
  return {
    exitCode: timedOut
      ? TIMED_OUT
      : (child.exitCode ?? SIGNALLED + constants.signals[child.signalCode ?? 'SIGKILL']),
    stdout: stdout.text,
    stderr: stderr.text,
    truncated: stdout.truncated || stderr.truncated,
    timedOut,
  }
}

/** Runs a command with no shell, and the values only in its own environment. */
export function runCommand(deps: Deps, asker: Asker, request: CommandRequest): Promise<Result> {
  const { names, command, timeoutSeconds } = request
  const id = newId()
  return deps.broker.use(
    { ...asker, names, purpose: spelledOut(command), processTag: `${TAG}=${id}` },
    async (keys) => {
      const folder = folderInside(asker.worktree.path, request.cwd)
      const env = await deps.environments.forTerminal(asker.worktree)
      const argv = resolveArgv(command, env, folder)
      if (!argv)
        throw new SpinneyError(
          'program-not-found',
          `${command[0]} is not on the PATH.`,
          'Give the program and each argument apart; no shell splits them.',
        )
      await confirm(deps, asker, request, folder, keys)
      return execute(argv, folder, { ...env, ...keys.values, [TAG]: id }, timeoutSeconds, keys)
    },
    ({ exitCode, timedOut }) => (timedOut ? `Ended after ${timeoutSeconds} s` : `Exit code ${exitCode}`),
  )
}
