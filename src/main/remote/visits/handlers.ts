import { SpinneyError } from '../../../shared/errors.ts'
import type { Handlers } from '../../../shared/method.ts'
import type { linkMethods, missedNewsMethods } from '../../../shared/methods/link.ts'
import { isAnswering } from '../../checkouts/ports/index.ts'
import type { Lender } from '../../platform/lender/index.ts'
import { programPath } from '../../platform/system/index.ts'
import type { Borrowing } from '../../running/secrets/index.ts'
import type { MissedNews } from './missed-news.ts'
import type { Sessions } from './sessions.ts'
import { Tunnels } from './tunnels.ts'

interface Deps {
  lender: Lender | null
  borrowing: Borrowing | null
  sessions: Sessions
  missedNews: MissedNews
}

function onRemote<Part>(part: Part | null): Part {
  if (part) return part
  throw new SpinneyError(
    'not-remote',
    'This host has a keychain of its own.',
    'Add the machine with `spinney remote add`.',
  )
}

export function linkHandlers({
  lender,
  borrowing,
  sessions,
  missedNews,
}: Deps): Handlers<typeof linkMethods & typeof missedNewsMethods> {
  const tunnels = new Tunnels()
  return {
    'link.program': () => programPath('headless'),
    'link.hold': (session, context) => sessions.hold(session, context),
    'link.call': (request, context) => sessions.call(request, context),
    'link.beat': (beat) => sessions.beat(beat),
    'link.leave'({ session, forGood }) {
      sessions.end(session)
      if (forGood) onRemote(lender).recalled.emit()
    },
    'link.lend': (_input, { signal, emit }) => onRemote(lender).serve(emit, signal),
    'link.reply': ({ id, value, failure }) => onRemote(lender).reply(id, value, failure),
    async 'link.offer'({ keys }) {
      onRemote(lender).offered.emit()
      await onRemote(borrowing).accept(keys)
    },
    'link.dial': (target, context) => tunnels.dial(target, context),
    'link.send': ({ id, data }) => tunnels.send(id, data),
    'link.acknowledge': ({ id, bytes }) => tunnels.acknowledge(id, bytes),
    async 'link.answering'({ ports }) {
      const answers = await Promise.all(ports.map(isAnswering))
      return ports.filter((_port, index) => answers[index])
    },
    'inbox.heard': ({ title, body }) => missedNews.heard(title, body),
  }
}
