// The command line's part in reaching another machine: ssh's questions, and word of the link.
import type { Call } from '../shared/contract.ts'
import { fromFailure, SpinneyError } from '../shared/errors.ts'
import type { Machine, SshQuestion } from '../shared/methods/machines.ts'
import { plainText } from '../shared/text.ts'
import { safe, warn } from './format.ts'
import { ask, askUnseen } from './prompt.ts'

/** A script must not wait for ever. */
const LONGEST_BREAK_MS = 5 * 60_000

function put({ kind, prompt }: SshQuestion, signal: AbortSignal): Promise<string> {
  return kind === 'secret' ? askUnseen(`${plainText(prompt)} `, signal) : ask(`${plainText(prompt)} `, signal)
}

/** Runs a login, and puts what ssh asks meanwhile to the person at the terminal. */
export async function answeringSsh<Result>(
  call: Call,
  name: string,
  login: () => Promise<Result>,
): Promise<Result> {
  const done = new AbortController()
  const asked = new Map<string, AbortController>()
  function onItem(questions: SshQuestion[]): void {
    // It may have been answered in the window.
    for (const [id, withdrawn] of asked)
      if (!questions.some((question) => question.id === id)) withdrawn.abort()
    for (const question of questions.filter(({ id, machine }) => machine === name && !asked.has(id))) {
      const withdrawn = new AbortController()
      asked.set(question.id, withdrawn)
      if (question.kind === 'notice') process.stderr.write(`${safe(question.prompt)}\n`)
      else
        put(question, AbortSignal.any([withdrawn.signal, done.signal]))
          .catch(() => null)
          .then((answer) => call('machines.answer', { id: question.id, answer }))
          .catch(() => {})
    }
  }
  call('machines.questions', {}, { signal: done.signal, onItem }).catch(() => {})
  return login().finally(() => done.abort())
}

/** Says when the link breaks and is back. The signal aborts when waiting for it is of no more use. */
export function watchLink(call: Call, name: string, { isPatient }: { isPatient: boolean }): AbortSignal {
  const hopeless = new AbortController()
  let limit: NodeJS.Timeout | undefined
  let isDown = false
  function giveUp({ failure }: Machine): void {
    const { code, message } = failure ?? {
      code: 'machine-unreachable',
      message: `${name} cannot be reached.`,
    }
    const hint =
      'What was under way there may have been done, or still be running. Look before you try again.'
    hopeless.abort(fromFailure({ code, message, hint }))
  }
  function note(machine: Machine | undefined): void {
    if (!machine)
      return hopeless.abort(
        new SpinneyError('machine-not-found', `${name} has been removed.`, 'Add it again to go on.'),
      )
    if (machine.state === 'blocked') return giveUp(machine)
    if (isDown === (machine.state !== 'connected')) return
    isDown = !isDown
    clearTimeout(limit)
    if (isDown && !isPatient) limit = setTimeout(() => giveUp(machine), LONGEST_BREAK_MS).unref()
    if (isDown) warn(`The link to ${name} is down. Reconnecting…`)
    else if (!isPatient) process.stderr.write(`${name} is back.\n`)
  }
  const onItem = (event: { type: string; topic?: string }): void => {
    if (event.topic === 'machines')
      call('machines.list', {}).then(
        (all) => note(all.find((machine) => machine.name === name)),
        () => {},
      )
  }
  call('host.events', {}, { onItem }).catch(() => {})
  return hopeless.signal
}
