import { expect } from '@playwright/test'
import { Model } from '../../../test/agents/support/model.ts'
import { vendorEnvironment } from '../../../test/agents/support/vendors.ts'
import type { Desktop } from '../../support/spinney.ts'

/** The window on a project, with the real programs on its PATH and a scripted model behind them. */
export async function openWithAgents(spinney: Desktop, { files = undefined, env = {} } = {}) {
  const model = new Model()
  const repository = spinney.repository(files)
  const vendors = vendorEnvironment(await model.start(), [repository.path])
  spinney.afterwards.push(() => model.stop())
  // Only a subscription's limit comes with its reset time.
  const subscriber = { ANTHROPIC_AUTH_TOKEN: '', CLAUDE_CODE_OAUTH_TOKEN: 'invented-key' }
  Object.assign(spinney.env, vendors.env, subscriber, env, { DISPLAY: spinney.env.DISPLAY })
  const page = await spinney.launch(repository)
  await spinney.resize(1280, 720)
  const { call } = spinney.product
  const inbox = spinney.dialog('Inbox')

  const start = (branch: string, agent: string, task: string, ...more: string[]) =>
    spinney.cli(repository, 'new', branch, '--agent', agent, '--task', task, ...more)
  const agentsIn = ({ id }: { id: string }) => call('agents.list', { worktreeId: id })
  async function until(worktree: { id: string }, state: string) {
    await expect.poll(async () => (await agentsIn(worktree)).at(-1)?.state).toBe(state)
    return (await agentsIn(worktree)).at(-1)!
  }
  async function item(text: string | RegExp) {
    if (!(await inbox.isVisible())) await page.getByRole('button', { name: /^Inbox/ }).click()
    const found = inbox.getByRole('article').filter({ hasText: text })
    await expect(found).toBeVisible()
    return found
  }
  const closeInbox = () => spinney.button('Close the inbox').click()
  return { page, model, repository, call, inbox, start, agentsIn, until, item, closeInbox }
}

/** How each vendor's API says that a subscription is used up until `resetsAt`. */
export function usageLimit(agent: string, resetsAt: number) {
  const seconds = Math.ceil(resetsAt / 1000)
  if (agent === 'codex') {
    const headers = {
      'x-codex-primary-used-percent': '100',
      'x-codex-primary-window-minutes': '300',
      'x-codex-primary-reset-at': String(seconds),
    }
    const fields = { type: 'usage_limit_reached', plan_type: 'plus', resets_at: seconds, code: undefined }
    return { error: 'The usage limit has been reached', status: 429, headers, fields }
  }
  const headers = {
    'x-should-retry': 'false',
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-reset': String(seconds),
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
  }
  return { error: 'Rate limited', status: 429, headers, fields: { type: 'rate_limit_error' } }
}

export const never = () => new Promise<never>(() => {})
