import { Option } from 'commander'
import { SpinneyError } from '../../shared/errors.ts'
import type { Webhook } from '../../shared/methods/notifications.ts'
import { WEBHOOK_FORMATS } from '../../shared/serving.ts'
import type { Register } from '../context.ts'
import { aimed } from '../format.ts'

export const register: Register = (program, context) => {
  const webhook = program.command('webhook').description('where notifications are posted')
  webhook
    .command('set')
    .description('post notifications to this address')
    .argument('<url>')
    .addOption(
      new Option(
        '--format <format>',
        'by default ntfy or slack if the host’s name says so, else json',
      ).choices(WEBHOOK_FORMATS),
    )
    .action(async (url: string, { format }: Partial<Webhook>) => {
      const set = await context.call('notifications.setWebhook', { url, format })
      context.print(set, () =>
        aimed(`Notifications go to ${set.origin}, as ${set.format}. Try it: spinney webhook test`),
      )
    })
  webhook
    .command('test')
    .description('post a test message now')
    .action(async () => {
      const [delivery] = await context.call('notifications.test', { onlyWebhook: true })
      if (delivery?.state !== 'sent')
        throw new SpinneyError(
          'not-delivered',
          `The webhook did not take it. ${delivery?.reason}`,
          'Check its address.',
        )
      context.print(delivery, () => `${delivery.target} took it.`)
    })
  webhook
    .command('remove')
    .description('stop posting notifications')
    .action(async () => {
      const removed = await context.call('notifications.removeWebhook', {})
      context.print({ removed }, () => (removed ? 'Removed the webhook.' : 'There was no webhook.'))
    })
}
