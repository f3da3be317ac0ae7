// What ssh runs to ask the user something. The host passes it to the window or the command line.
import type { Call } from '../../../shared/contract.ts'
import { dataFolder } from '../../../sockets/data-folder.ts'
import { openLink } from '../../../sockets/link.ts'

const { SPINNEY_LOGIN: login = '', SSH_ASKPASS_PROMPT: hint } = process.env
try {
  const link = await openLink(dataFolder(), 'host')
  if (!link) process.exit(1)
  const answer = await (link.call as Call)('machines.ask', { login, prompt: process.argv[2] ?? '', hint })
  process.stdout.write(`${answer}\n`, link.close)
} catch {
  process.exit(1)
}
