// What each job says, after its role's prompt. A command with no adapter has no memory, so each one is complete.
import { MAX_TASK_BYTES } from '../../../shared/limits.ts'
import { fitted } from '../../../shared/quoting.ts'
import { listSome } from '../../../shared/text.ts'
import type { AgentStage, GroupState, LaneState } from './model.ts'

/** For the diffs of one review; the role, the plan and the requirements take the rest of a task's room. */
const DIFF_BYTES = 50_000
const REQUIREMENTS_BYTES = 20_000
const PART_BYTES = 25_000

const section = (heading: string, body: string): string =>
  body.trim() ? `## ${heading}\n\n${fitted(body.trim(), PART_BYTES)}` : ''

export interface Brief {
  parts: string[]
  /** How to hand it in. It is never cut, and is also the reminder for an agent that forgets. */
  ending: string
}

export function toPrompt(role: string, { parts, ending }: Brief): string {
  const body = [role, ...parts].filter(Boolean).join('\n\n')
  return `${fitted(body, MAX_TASK_BYTES - Buffer.byteLength(ending) - 100)}\n\n${ending}`
}

export function planBrief({ goal }: GroupState, repositories: string[]): Brief {
  const [own] = repositories
  return {
    parts: [
      section('Goal', goal),
      'Split the goal into tasks. Each goes to an agent of its own, in its own worktree, as soon as those that it depends on are coded. So give tasks that can run side by side different files, and make each pass the project’s checks by itself.',
      repositories.length > 1
        ? `The goal spans the repositories ${repositories.join(', ')}, which lie side by side here. Give each task "repositories", the names of those that it changes or must be tested with. It always has ${own}. A task’s repositories are checked and land as one, so keep both sides of a change to a contract in one task.`
        : '',
    ],
    ending: `Hand in the plan with the tool submit_plan. Without tools, pipe the same JSON to \`spinney submit\`:
{"plan": "Markdown", "tasks": [{"id": "api", "title": "…", "detail": "…", "dependsOn": []}]}`,
  }
}

const finishWith = (what: string): string =>
  `When you are done, call the tool finish_task with ${what} as its summary. Without tools, pipe {"summary": "…"} to \`spinney submit\`, or just exit.`

export function laneBrief(lane: LaneState, stage: Exclude<AgentStage, 'verify'>): Brief {
  const task = section(`Task: ${lane.title}`, lane.requirements || lane.title)
  const advice = section('What others have found out', lane.advice)
  const feedback = section('What is wrong so far', lane.feedback)
  if (stage === 'research')
    return { parts: [task, section('Question', lane.research)], ending: finishWith('the answer') }
  if (stage === 'plan')
    return { parts: [task, advice], ending: finishWith('the steps that the coder should take') }
  if (stage === 'debug') return { parts: [task, feedback], ending: finishWith('the cause and the remedy') }
  const conflicts =
    lane.conflicts.length > 0
      ? `Before all else, resolve the conflict markers in ${listSome(lane.conflicts, 30)}. Spinney concludes the merge.`
      : ''
  return {
    parts: [task, feedback, advice, conflicts],
    ending: `Spinney commits what you leave, runs the checks and lands the branch; do not merge or push. ${finishWith('what you did')}`,
  }
}

export interface LaneDiff {
  lane: LaneState
  path: string
  /** The Git command that prints all of it. */
  command: string
  diff: string
}

export function reviewBrief(plan: string, diffs: LaneDiff[], judged: string[]): Brief {
  const share = (bytes: number): number => Math.floor(bytes / diffs.length)
  const parts = diffs.map(({ lane, path, command, diff }) =>
    [
      `## Lane ${lane.id}: ${lane.title}${judged.includes(lane.id) ? '' : ' (for context only)'}`,
      fitted(lane.requirements, share(REQUIREMENTS_BYTES)),
      `Its files are in ${path}. Its diff, from \`${command}\`:`,
      fitted(diff, share(DIFF_BYTES)) || '(It changes nothing.)',
    ]
      .filter(Boolean)
      .join('\n\n'),
  )
  const example = JSON.stringify({
    verdicts: judged.map((lane) => ({ lane, verdict: 'approve or changes', findings: '' })),
  })
  return {
    parts: [section('Plan', fitted(plan, 12_000)), ...parts],
    ending: `Give a verdict for each of these lanes with the tool submit_verdicts. Without tools, pipe the same JSON to \`spinney submit\`:\n${example}`,
  }
}
