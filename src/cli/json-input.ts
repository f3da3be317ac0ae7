import { messageOf, SpinneyError } from '../shared/errors.ts'

const MAX_CHARS = 1_000_000

function refuse(message: string): SpinneyError {
  return new SpinneyError('invalid-input', message, 'Pipe one JSON object to this command.')
}

/** The one JSON object on standard input. */
export async function readJsonInput(): Promise<object> {
  if (process.stdin.isTTY) throw refuse('Nothing is piped in.')
  let text = ''
  for await (const chunk of process.stdin.setEncoding('utf8')) {
    text += chunk
    if (text.length > MAX_CHARS) throw refuse('The input is longer than a million characters.')
  }
  let value: unknown
  try {
    value = JSON.parse(text.trim())
  } catch (error) {
    throw refuse(`The input is not JSON: ${messageOf(error)}.`)
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw refuse('The input is not a JSON object.')
  return value
}
