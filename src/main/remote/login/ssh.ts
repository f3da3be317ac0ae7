// The system's ssh: how it is started, and what its failures mean. The user's config decides all else.
import { SpinneyError } from '../../../shared/errors.ts'
import { endOf } from '../../../shared/quoting.ts'
import { OUTPUT_MARK } from '../../../shared/remote.ts'
import { inQuotes } from '../../../shared/shell-words.ts'
import { plainText } from '../../../shared/text.ts'
import { unsupported } from './systems.ts'

export interface Target {
  name: string
  destination: string
  sshConfig: string | null
  forwardAgent: boolean
}

const SSH_FAILED = 255
/** Settings for the user's own logins to that machine, which would break this one or be set off by it. */
const OPTIONS = [
  'ClearAllForwardings=yes',
  'ControlMaster=no',
  'ForwardX11=no',
  'PermitLocalCommand=no',
  'RemoteCommand=none',
  'ConnectTimeout=8',
  'ServerAliveInterval=10',
  'ServerAliveCountMax=3',
]

export function sshCommand(
  { destination, sshConfig, forwardAgent }: Target,
  flags: string[],
  command: string,
): string[] {
  return [
    'ssh',
    ...(sshConfig ? ['-F', sshConfig] : []),
    forwardAgent ? '-A' : '-a',
    ...OPTIONS.flatMap((option) => ['-o', option]),
    ...flags,
    '--',
    destination,
    command,
  ]
}

/** The login shell there may be any, and they all quote differently. So the words travel as base64, for `sh` to read. */
export function remoteCliCommand(target: Target, args: string[], terminal: boolean): string[] {
  const words = args.map((word) => inQuotes(word, 'posix')).join(' ')
  const script = [
    // A terminal hangs up by itself, and may show what a start-up file prints.
    ...(terminal ? [] : [`export SPINNEY_ENDS_WITH_PARENT=$PPID`, `printf %s '${OUTPUT_MARK}'`]),
    'export SPINNEY_HOME="$HOME/.spinney-remote/data"',
    `exec "$SPINNEY_HOME/bin/spinney" ${words}`,
  ].join('\n')
  const command = `exec sh -c 'eval "$(echo ${Buffer.from(script).toString('base64')} | base64 -d)"'`
  return sshCommand(target, [terminal ? '-t' : '-T', '-o', 'LogLevel=ERROR'], command)
}

/** Trying again by itself cannot mend these, and could get the user locked out. */
export function needsUser(code: string): boolean {
  return !['machine-unreachable', 'download-failed', 'host-lost', 'internal'].includes(code)
}

/** Why ssh ended before the host there was reached. */
export function loginFailure(
  { name, destination }: Target,
  { exitCode, stderr, hasSpoken }: { exitCode: number | null; stderr: string; hasSpoken: boolean },
): SpinneyError {
  const words = endOf(
    plainText(stderr)
      .replace(/^(debug\d: .*|@+)\n/gm, '')
      .trim(),
    20,
    3000,
  )
  const saying = (sentence: string): string => (words ? `${sentence}\n${words}` : sentence)
  const tryIt = `Try \`ssh ${destination}\` in a terminal, and mend what it reports.`
  if (/HOST IDENTIFICATION HAS CHANGED/.test(stderr))
    return new SpinneyError(
      'host-key-changed',
      saying(`ssh refuses ${name}, because its key has changed.`),
      'Find out why. If you expected it, remove the old key as ssh says, then connect again.',
    )
  if (exitCode === SSH_FAILED || exitCode === null) {
    if (
      /Permission denied|Host key verification failed|Too many authentication|[Bb]ad (configuration|owner)|open user config/.test(
        stderr,
      )
    )
      return new SpinneyError('ssh-refused', saying(`ssh could not log in to ${name}.`), tryIt)
    return new SpinneyError('machine-unreachable', saying(`${name} cannot be reached.`), tryIt)
  }
  if (/No space left|quota exceeded/i.test(stderr))
    return new SpinneyError(
      'disk-full',
      saying(`The disk of ${name} is full.`),
      'Free some space there, then try again. Nothing was installed.',
    )
  if (!hasSpoken) return unsupported(name, saying('did not run Spinney’s start in `sh`.'))
  return new SpinneyError(
    'install-failed',
    saying(`Spinney could not be installed on ${name}.`),
    'Mend what it reports, then try again. Nothing was left half installed.',
  )
}
