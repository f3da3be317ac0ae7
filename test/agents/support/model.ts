// A model server that follows a script. Replies are chosen from a request's content, since the programs make side calls.
import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { protocolFor, type Message, type Reply } from './protocols.ts'

/** What a step may look at: the prompt that set the script off, and the results of the steps so far. */
interface Turn {
  prompt: string
  results: string[]
}
/** A function may wait, which keeps the agent at work. */
export type Step = Reply | ((turn: Turn) => Reply | Promise<Reply>)

export class Model {
  /** Every request, side calls included. `scripted` tells a conversation's own from those. */
  readonly requests: { url: string; body: string; scripted: boolean }[] = []
  private readonly scripts: { trigger: RegExp | string; steps: Step[] }[] = []
  private readonly server = createServer((request, response) => {
    void text(request).then((body) => this.answer(request.url!, body, response))
  })

  async start() {
    await once(this.server.listen(0, '127.0.0.1'), 'listening')
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`
  }

  stop() {
    this.server.close().closeAllConnections()
  }

  /** After a prompt that holds the trigger, the model takes these steps and then says "Done." A later script wins. */
  on(trigger: RegExp | string, ...steps: Step[]) {
    this.scripts.unshift({ trigger, steps })
    return this
  }

  /** The bodies of the conversations' requests that hold this text. */
  saw(wanted: string) {
    const encoded = JSON.stringify(wanted).slice(1, -1)
    return this.requests
      .filter(({ body, scripted }) => scripted && body.includes(encoded))
      .map(({ body }) => body)
  }

  private findTurn(messages: Message[]) {
    for (let index = messages.length - 1; index >= 0; index--) {
      const { role, text: prompt } = messages[index]
      const script =
        role === 'user' &&
        this.scripts.find(({ trigger }) =>
          typeof trigger === 'string' ? prompt.includes(trigger) : trigger.test(prompt),
        )
      if (!script) continue
      const results = messages.slice(index).flatMap((later) => (later.role === 'tool' ? [later.text] : []))
      return { step: script.steps[results.length], prompt, results }
    }
  }

  private async answer(url: string, body: string, response: ServerResponse) {
    const protocol = protocolFor(url)
    const request = protocol && JSON.parse(body)
    const messages = protocol?.conversation(request)
    const id = this.requests.push({ url, body, scripted: Boolean(messages) })
    if (!protocol) return void response.writeHead(404).end('{}')
    const turn = messages && this.findTurn(messages)
    const step = turn?.step ?? { say: 'Done.' }
    const reply = typeof step === 'function' ? await step(turn!) : step
    if ('error' in reply) {
      const { status = 400, headers } = reply
      const error = { type: 'invalid_request_error', code: status, message: reply.error, ...reply.fields }
      response.writeHead(status, { 'content-type': 'application/json', ...headers })
      return void response.end(JSON.stringify({ type: 'error', error }))
    }
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const frame of protocol.frames(reply, `r${id}`, request))
      response.write(`${frame.type ? `event: ${frame.type}\n` : ''}data: ${JSON.stringify(frame)}\n\n`)
    response.end()
  }
}
