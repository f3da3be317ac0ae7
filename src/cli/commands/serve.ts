import { InvalidArgumentError, Option } from 'commander'
import { hasCode, messageOf, SpinneyError } from '../../shared/errors.ts'
import type { Address } from '../../shared/methods/serving.ts'
import { KEPT_DAYS } from '../../shared/limits.ts'
import { isLoopbackName } from '../../shared/remote.ts'
import { PAIRING_MINUTES } from '../../shared/serving.ts'
import type { Register } from '../context.ts'
import { safe, table } from '../format.ts'

/** A camera needs dark on light, whatever the terminal's own colours. */
const WHITE_ON_BLACK = '\x1b[97;40m'

function port(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text)
  throw new InvalidArgumentError('Give a number up to 65535.')
}

function namingTheFlag(error: unknown): never {
  if (!hasCode(error, 'plain-http')) throw error
  const hint =
    'Stay on loopback behind `tailscale serve` or `ssh -L`. If the network is encrypted and yours, add --allow-http.'
  throw new SpinneyError('plain-http', messageOf(error), hint)
}

async function howToPair(
  url: string,
  pairingUrl: string,
  { listen, port: served }: Address,
): Promise<string> {
  const { hostname, port: inLink } = new URL(url)
  const lines = [
    `Serving at ${url}.`,
    `Open this link to pair a browser. It works once, for ${PAIRING_MINUTES} minutes:`,
    '',
    `  ${pairingUrl}`,
    '',
  ]
  if (isLoopbackName(hostname))
    lines.push(
      `From another computer, first run: ssh -L ${inLink}:${listen.includes(':') ? `[${listen}]` : listen}:${served} <this machine>`,
    )
  else if (process.stdout.isTTY) {
    const { renderUnicodeCompact } = await import('uqr')
    const rows = renderUnicodeCompact(pairingUrl, { border: 2 }).split('\n')
    lines.push(...rows.map((row) => `  ${WHITE_ON_BLACK}${row}\x1b[0m`), '')
  }
  return [...lines, 'It goes on in the background until `spinney serve --stop`.'].join('\n')
}

export const register: Register = (program, context) => {
  program
    .command('serve')
    .description('serve the app to a browser or a phone, and print a link that pairs one')
    .option('--port <n>', 'by default the last one, at first 7746; 0 takes any that is free', port)
    .option('--listen <address>', 'an IP address of this machine; by default loopback')
    .option('--public-url <url>', 'where a proxy or a tunnel offers it')
    .option('--allow-http', 'allow plain HTTP beyond loopback')
    .addOption(
      new Option('--stop', 'stop serving; devices stay paired').conflicts([
        'port',
        'listen',
        'publicUrl',
        'allowHttp',
      ]),
    )
    .action(async ({ stop, ...address }: Partial<Address> & { stop?: boolean }) => {
      if (stop) {
        const { url } = await context.call('serving.status', {})
        await context.call('serving.stop', {})
        return context.print({ url: null, pairingUrl: null }, () =>
          url ? 'Stopped serving.' : 'It was not serving.',
        )
      }
      const { url } = await context.call('serving.start', address).catch(namingTheFlag)
      const { pairingUrl } = await context.call('devices.invite', {})
      const text = await howToPair(url, pairingUrl, (await context.call('serving.status', {})).address)
      context.print({ url, pairingUrl }, () => text)
    })

  const device = program.command('device').description('the browsers and phones that are paired')
  device
    .command('list')
    .description('list them')
    .action(async () => {
      const devices = await context.call('devices.list', {})
      const rows = devices.map(({ id, name, connected, lastSeen }) => [
        id,
        name,
        connected ? 'connected' : new Date(lastSeen).toLocaleString(),
      ])
      context.print(devices, () =>
        table(['Id', 'Name', 'Last seen'], rows, 'None yet. `spinney serve` pairs one.'),
      )
    })
  device
    .command('revoke')
    .description('forget one, and cut its connections')
    .argument('<id>')
    .action(async (id: string) => {
      const revoked = await context.call('devices.revoke', { id })
      const kept = revoked.keptIn
        ? ` Its unsaved edits are kept for ${KEPT_DAYS} days in ${revoked.keptIn}.`
        : ''
      context.print(revoked, () => safe(`Revoked ${revoked.name}.${kept}`))
    })
}
