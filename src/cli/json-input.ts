import { messageOf, SpinneyError } from '../shared/errors.ts'
import { readInputText } from './standard-input.ts'

const MAX_CHARS = 1_000_000

function refuse(message: string): SpinneyError {
  return new SpinneyError('invalid-input', message, 'Pipe one JSON object to this command.')
}

/** The one JSON object on standard input. */
export async function readJsonInput(): Promise<object> {
  if (process.stdin.isTTY) throw refuse('Nothing is piped in.')
  const text = await readInputText('The input', MAX_CHARS)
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
