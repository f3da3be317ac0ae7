import { InvalidArgumentError, Option } from 'commander'
import { hasCode } from '../../shared/errors.ts'
import { MAX_SEND_BACKS } from '../../shared/limits.ts'
import type { Activity, Automation } from '../../shared/methods/evidence.ts'
import { count } from '../../shared/text.ts'
import { approveSetup, approveSetups, TRUST_HELP } from '../approval.ts'
import type { Register } from '../context.ts'
import { parseDuration } from '../duration.ts'
import { describeReport } from '../evidence-text.ts'
import { safe } from '../format.ts'
import { ONLY_HELP, projectsOf } from '../members.ts'

interface CheckOptions {
  deep?: boolean
  again?: boolean
  page?: string[]
  timeout?: number
  only?: boolean
  trust?: boolean
}

const SENT = { checks: 'sendsChecks', 'pr-checks': 'sendsPullChecks', remarks: 'sendsRemarks' } as const
const AFTER_TURN = { nothing: 'nothing runs', checks: 'the checks run', deep: 'the deep check runs' }

function parseSent(text: string): Partial<Automation> {
  const chosen = text === 'nothing' ? [] : text.split(',')
  if (chosen.some((kind) => !Object.hasOwn(SENT, kind)))
    throw new InvalidArgumentError(
      `Give nothing, or any of ${Object.keys(SENT).join(', ')} with commas between.`,
    )
  return Object.fromEntries(Object.entries(SENT).map(([kind, key]) => [key, chosen.includes(kind)]))
}

function parseTimes(text: string): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_SEND_BACKS) return Number(text)
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_SEND_BACKS}.`)
}

function describeAutomation(automation: Automation): string {
  const sent = Object.entries(SENT).filter(([, key]) => automation[key])
  const kinds = sent.map(([kind]) => kind).join(', ')
  return [
    `After a turn that changed files, ${AFTER_TURN[automation.afterTurn ?? 'nothing']}.`,
    kinds
      ? `Sent to the agent without asking, at most ${count(automation.mostSends, 'time')} in a row: ${kinds}.`
      : 'Nothing is sent to an agent without asking.',
  ].join('\n')
}

export const register: Register = (program, context) => {
  program
    .command('check')
    .description(
      'run the project’s checks on a worktree as it is; exit with 1 if they fail, or a file changes meanwhile',
    )
    .argument('[wt]', 'a worktree’s branch or path; by default, the current one')
    .option(
      '--deep',
      'also try the new tests on the base and the old tests on the branch, and compare the pages',
    )
    .option('--again', 'run them even if these files have a result')
    .option(
      '--page <path>',
      'one more page for this worktree’s deep checks (repeatable)',
      (path, all: string[] = []) => [...all, path],
    )
    .option(
      '--timeout <time>',
      'such as 90s or 10m; by default, the time limit of the settings',
      parseDuration,
    )
    .option('--only', ONLY_HELP)
    .option('--trust', TRUST_HELP)
    .action(async (name: string | undefined, { trust, page, timeout, ...options }: CheckOptions) => {
      const worktree = await context.worktree(name)
      const worktreeId = worktree.id
      await approveSetups(context, projectsOf(worktree, options.only && !options.deep), { trust })
      const onItem = ({ detail, waiting }: Activity): void => {
        if (waiting || !context.json) process.stderr.write(`${safe(detail)}.\n`)
      }
      const request = { worktreeId, pages: page, timeoutSeconds: timeout, ...options }
      const report = await context
        .call('evidence.check', request, { onItem })
        .catch(async (error: unknown) => {
          // The next host ends the checks that this one left running, and removes its scratch checkouts.
          if (hasCode(error, 'host-lost'))
            await context.disconnect().then(() => context.call('host.status', {}))
          throw error
        })
      context.print(report, () =>
        report.members
          ? [
              ...report.members.map((each) => `${safe(each.name)}\n${describeReport(each)}`),
              safe(report.summary),
            ].join('\n\n')
          : describeReport(report),
      )
      if (report.result === 'failed' || report.outcome === 'void') process.exitCode = 1
    })

  program
    .command('automate')
    .description('show or set what Spinney does by itself in this project')
    .addOption(
      new Option(
        '--after-turn <what>',
        'what runs when an agent finishes a turn that changed files; it runs the agent’s code unasked',
      ).choices(Object.keys(AFTER_TURN)),
    )
    .option('--send-back <what>', `nothing, or any of ${Object.keys(SENT).join(',')}`, parseSent)
    .option('--at-most <n>', 'how often in a row each of those goes back', parseTimes)
    .option('--trust', TRUST_HELP)
    .action(
      async (
        options: Pick<Automation, 'afterTurn'> & {
          sendBack?: Partial<Automation>
          atMost?: number
          trust?: boolean
        },
      ) => {
        const { id: projectId } = await context.project()
        const { afterTurn, sendBack, atMost, trust } = options
        if (trust || afterTurn === 'checks' || afterTurn === 'deep')
          await approveSetup(context, { id: projectId }, { trust })
        const automation = await context.call('automation.update', {
          projectId,
          afterTurn,
          mostSends: atMost,
          ...sendBack,
        })
        context.print(automation, () => describeAutomation(automation))
      },
    )
}
