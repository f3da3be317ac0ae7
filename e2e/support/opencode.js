// Sends the host what Spinney's plugin sends from inside OpenCode. The task's words choose what happens.
if (['--version', '--help'].includes(process.argv[2])) {
  console.log('1.19.5')
  process.exit(0)
}

const {
  SPINNEY_AGENT_URL: url,
  SPINNEY_AGENT_TOKEN: token,
  SPINNEY_TASK: task,
  SPINNEY_WORKTREE_ID: id,
} = process.env

async function report(type, properties, said) {
  const body = JSON.stringify({ type, said, subagent: false, properties: { sessionID: id, ...properties } })
  return (
    await fetch(`${url}/hook`, { method: 'POST', headers: { authorization: `Bearer ${token}` }, body })
  ).json()
}

async function work(task) {
  await report('session.status', { status: { type: 'busy' } })
  console.log(`Task: ${task}\nesc interrupt`)
  if (task.includes('slowly')) await new Promise((resolve) => process.stdin.once('data', resolve))
  if (task.includes('Publish')) {
    const asked = { id: 'p1', permission: 'bash', patterns: ['npm publish --dry-run'], metadata: {} }
    console.log(`Answer: ${(await report('permission.asked', asked)).response}`)
  }
  const [, file, text] = /Write (\S+) with (.*)/.exec(task) ?? []
  if (file) process.getBuiltinModule('node:fs').appendFileSync(file, `${text}\n`)
  const tokens = { input: 6000, output: 2000, reasoning: 0, cache: { read: 40_000, write: 0 } }
  await report('message.updated', { info: { id, modelID: 'scripted-model', cost: 0.25, tokens } })
  await report('session.status', { status: { type: 'idle' } }, file && `I wrote \`${file}\`.`)
}

process.stdin.resume()
void (task ? work(task) : Promise.resolve()).then(() => {
  process.stdout.write(`${task ? 'Done' : 'Resumed'}.\n┃  `)
  process.stdin.on('data', async (line) => {
    if (!line.includes('Write')) return
    await work(
      String(line)
        .replace(/\x1b\[20[01]~/g, '')
        .trim(),
    )
    process.stdout.write('Done.\n\n┃  ')
  })
})
