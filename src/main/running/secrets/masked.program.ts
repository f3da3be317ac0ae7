// Runs a command on a terminal of its own and masks what it prints, so no value reaches the terminal host.
// Usage: masked NAME,NAME program arguments…, with the values in the environment.
import { spawn } from 'node-pty'
import { Mask } from './masking/masker.ts'

/** The terminal may still hold output when the command has ended. */
const DRAIN_MS = 250
const SIGNALLED = 128

const [names = '', program = '', ...args] = process.argv.slice(2)
const { stdin, stdout, env } = process
delete env.ELECTRON_RUN_AS_NODE
const masker = new Mask(Object.fromEntries(names.split(',').map((name) => [name, env[name] ?? '']))).masker()

const child = spawn(program, args, { name: env.TERM, cols: stdout.columns, rows: stdout.rows, env })
child.onData((text) => stdout.write(masker.write(Buffer.from(text))))
child.onExit(({ exitCode, signal }) =>
  setTimeout(
    () => stdout.write(masker.end(), () => process.exit(signal ? SIGNALLED + signal : exitCode)),
    DRAIN_MS,
  ),
)
stdout.on('resize', () => child.resize(stdout.columns, stdout.rows))
stdin.setRawMode(true).setEncoding('utf8')
stdin.on('data', (keys: string) => child.write(keys))
// Stopping signals the whole tree. Leaving first would hang up on a command that is shutting down cleanly.
process.on('SIGTERM', () => {})
