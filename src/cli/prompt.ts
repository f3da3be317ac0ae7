import { Writable } from 'node:stream'

async function readLine(
  question: string,
  output: NodeJS.WritableStream,
  signal?: AbortSignal,
): Promise<string> {
  const { createInterface } = await import('node:readline/promises')
  const terminal = createInterface({ input: process.stdin, output, terminal: process.stdin.isTTY })
  try {
    return await terminal.question(question, { signal })
  } finally {
    terminal.close()
  }
}

/** Asks on standard error, which keeps standard output for the result. */
export async function ask(question: string, signal?: AbortSignal): Promise<string> {
  return (await readLine(question, process.stderr, signal)).trim()
}

/** What is typed is not shown. */
export async function askUnseen(question: string, signal?: AbortSignal): Promise<string> {
  process.stderr.write(question)
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() })
  return readLine('', nowhere, signal).finally(() => process.stderr.write('\n'))
}

export async function confirm(question: string): Promise<boolean> {
  return /^y(es)?$/i.test(await ask(`${question} [y/N] `))
}
