// An agent runs this as a hook: it passes the input to the host and prints the reply. With no host it says nothing,
// so that the agent works on.
import { request } from 'node:http'
import { MAX_MESSAGE_CHARS } from '../../../shared/limits.ts'
import { readAtMost } from '../../../shared/read-at-most.ts'

const { SPINNEY_AGENT_URL: url, SPINNEY_AGENT_TOKEN: token } = process.env
const payload = url && token ? await readAtMost(process.stdin, MAX_MESSAGE_CHARS) : null
if (payload) {
  const headers = { authorization: `Bearer ${token}` }
  const sent = request(`${url}/hook`, { method: 'POST', headers, agent: false }, (reply) => {
    reply.on('error', () => process.exit(0))
    if (reply.statusCode === 200) reply.pipe(process.stdout)
    else reply.resume()
  })
  sent.on('error', () => process.exit(0)).end(payload)
}
