// A command with no adapter that plays every role of a group, as its script says. It notes each of its runs.
import { execSync } from 'node:child_process'
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

const [folder, prompt] = process.argv.slice(2)
const { SPINNEY_ROLE: role, SPINNEY_LANE: lane } = process.env
const script = JSON.parse(readFileSync(join(folder, 'script.json'), 'utf8'))
const job = `${lane} ${role}`.trim()
const runs = readFileSync(join(folder, 'runs'), 'utf8').split('\n').filter(Boolean).map(JSON.parse)
appendFileSync(join(folder, 'runs'), `${JSON.stringify({ job, prompt })}\n`)

const attempt = runs.filter((run) => run.job === job).length
const approveAll = () => ({
  verdicts: JSON.parse(prompt.split('\n').at(-1)).verdicts.map(({ lane }) => ({ lane, verdict: 'approve' })),
})
const usual = { implement: `echo ${lane} > ${lane}.txt`, check: role === 'check' && approveAll() }
const step = script[job]?.[attempt] ?? usual[role] ?? 'true'
if (typeof step === 'string') execSync(step, { stdio: 'inherit', env: { ...process.env, SCRIPT: folder } })
else execSync('spinney submit', { input: JSON.stringify(step) })
