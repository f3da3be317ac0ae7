// A stand-in for a coding agent: it prints its task, writes a file, and then shows the bytes that it is sent.
import { existsSync, writeFileSync } from 'node:fs'

const task = process.argv[2] ?? ''
console.log(`Task: ${task}`)
console.log(`Prepared: ${existsSync('node_modules/left-pad/index.js') && existsSync('built.log')}`)
if (task) writeFileSync('feature.ts', `export const task = ${JSON.stringify(task)}\n`)
console.log(`Agent ${process.pid} is ready`)

let ticking
process.stdin.setRawMode(true)
process.stdin.on('data', (bytes) => {
  const text = String(bytes)
  if (text === 'q') process.exit(0)
  if (text === 'w') ticking ??= setInterval(() => process.stdout.write('.'), 100)
  console.log(`Got ${JSON.stringify(text)}`)
})
