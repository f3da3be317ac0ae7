import { expect } from '@playwright/test'
import { audit } from './support/audit.ts'
import { test } from './support/spinney.ts'

test('the same words show once, and a toast leaves a control although the pointer rests on it', async ({
  spinney,
}) => {
  const page = await spinney.launch(spinney.repository())
  await spinney.resize(1280, 720)
  const { call } = spinney.product
  const [{ id: projectId }] = await call('projects.list', {})
  const [{ id: worktreeId }] = await call('worktrees.list', { projectId })
  const stack = page.getByRole('region', { name: 'Notifications' })
  const notify = (message: string) => call('agents.notify', { worktreeId, message })
  const addControlBeneath = async () =>
    page.evaluate(
      ({ x, y, width, height }) => {
        const button = Object.assign(document.createElement('button'), { textContent: 'Beneath' })
        button.style.cssText = `position:fixed;z-index:50;left:${x}px;top:${y}px;width:${width}px;height:${height}px`
        document.body.append(button)
      },
      (await stack.boundingBox())!,
    )

  await notify('First')
  await stack.getByRole('button', { name: 'Dismiss' }).click()
  await expect(stack).toBeEmpty()
  await notify('Under the resting pointer')
  await expect(stack).toContainText('resting')
  await expect.poll(() => stack.evaluate((element) => element.matches(':hover'))).toBe(true)
  const before = await stack.boundingBox()
  await addControlBeneath()
  await expect.poll(() => stack.boundingBox()).not.toEqual(before)
  await expect(stack).toContainText('resting')
  await spinney.button('Beneath').evaluate((button) => button.remove())

  for (const message of ['Built', 'Built', 'Tested']) await notify(message)
  await expect(stack).toContainText('Tested')
  expect(await stack.getByText('Built').count()).toBe(1)
  await audit(page, 'toasts')
})
