// An agent runs this as a hook: it passes the input to the host and prints the reply. With no host it says nothing,
// so that the agent works on.
import { request } from 'node:http'

const { SPINNEY_AGENT_URL: url, SPINNEY_AGENT_TOKEN: token } = process.env
if (url && token) {
  const headers = { authorization: `Bearer ${token}` }
  const sent = request(`${url}/hook`, { method: 'POST', headers, agent: false }, (reply) => {
    reply.on('error', () => process.exit(0))
    if (reply.statusCode === 200) reply.pipe(process.stdout)
    else reply.resume()
  })
  process.stdin.pipe(sent.on('error', () => process.exit(0)))
}
