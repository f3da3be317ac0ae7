// Programs that Spinney starts and watches, without following their conversation. A new one is one entry here.
import { option } from './adapter.ts'
import type { PlainVendor } from './plain.ts'

export const PLAIN_VENDORS: PlainVendor[] = [
  {
    name: 'cursor',
    label: 'Cursor',
    program: 'cursor-agent',
    install: 'See cursor.com/cli',
    modes: { ask: [], auto: ['--auto-review'], bypass: ['--force'] },
    helpMustName: { auto: '--auto-review' },
    model: (name) => option('--model', name),
    card: (message) => ['--', message],
    // With --print it refuses whatever it would have asked about, and gives up in a folder that it has not seen.
    lane: { modes: ['auto', 'bypass'], args: (message) => ['--print', '--trust', '--', message] },
  },
  {
    name: 'aider',
    label: 'Aider',
    program: 'aider',
    install: 'pipx install aider-chat',
    modes: { ask: [], bypass: ['--yes-always'] },
    model: (name) => option('--model', name),
    briefing: (file) => option('--read', file),
    // With --message it exits after one reply.
    card: /^[\w -]*> $/,
    lane: { modes: ['ask', 'bypass'], args: (message) => option('--message', message) },
  },
  {
    name: 'antigravity',
    label: 'Antigravity',
    program: 'agy',
    install: 'See antigravity.google/download',
    modes: {
      ask: [],
      edits: ['--mode=accept-edits'],
      auto: ['--mode=auto'],
      bypass: ['--dangerously-skip-permissions'],
    },
    helpMustName: { edits: 'accept-edits', auto: 'auto' },
    model: (name) => option('--model', name),
    card: (message) => option('--prompt-interactive', message),
    // With --print it refuses whatever it would have asked about, and some versions give up after five minutes.
    lane: { modes: ['auto', 'bypass'], args: (message) => ['--print-timeout=24h', `--print=${message}`] },
  },
  {
    name: 'amp',
    label: 'Amp',
    program: 'amp',
    install: 'npm install -g @ampcode/cli',
    // It asks about nothing, and no option makes it.
    modes: { bypass: [] },
    // Its modes choose the model.
    model: (name) => option('--mode', name),
    card: /^\s*│ $/,
    lane: { modes: ['bypass'], args: (message) => option('--execute', message) },
  },
  {
    name: 'goose',
    label: 'Goose',
    program: 'goose',
    install: 'See github.com/aaif-goose/goose',
    modes: {
      ask: { GOOSE_MODE: 'approve' },
      auto: { GOOSE_MODE: 'smart_approve' },
      bypass: { GOOSE_MODE: 'auto' },
    },
    model: (name) => ({ GOOSE_MODEL: name }),
    bare: ['session'],
    card: (message) => ['run', '--interactive', `--text=${message}`],
    // Without --interactive it allows whatever it would have asked about.
    lane: { modes: ['bypass'], args: (message) => ['run', `--text=${message}`] },
  },
  {
    name: 'crush',
    label: 'Crush',
    program: 'crush',
    install: 'npm install -g @charmland/crush',
    modes: { ask: [], bypass: ['--yolo'] },
    card: /^\s*[>!] +$/,
    // `run` allows everything, and takes no --yolo.
    lane: { modes: ['bypass'], impliesMode: true, args: (message) => ['run', '--', message] },
  },
]
