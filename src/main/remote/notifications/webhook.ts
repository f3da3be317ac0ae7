import { SpinneyError } from '../../../shared/errors.ts'
import type { Webhook } from '../../../shared/methods/notifications.ts'
import type { Store } from '../../platform/store/index.ts'
import type { Message } from './message.ts'
import type { Post, Target } from './target.ts'

type Format = Webhook['format']
/** `link` is null while the app is not served. */
type Writer = (url: URL, message: Message, link: string | null) => Post

const asJson = (url: URL, value: object): Post => ({
  url,
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(value),
})

/** These three begin Slack's links and mentions. */
const forSlack = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')

const WRITERS: Record<Format, Writer> = {
  ntfy(url, { title, body, needsUser }, link) {
    // In the query, since a header holds only ASCII.
    url.searchParams.set('title', title)
    if (link) url.searchParams.set('click', link)
    if (needsUser && !url.searchParams.has('priority')) url.searchParams.set('priority', 'high')
    return { url, headers: { 'content-type': 'text/plain; charset=utf-8' }, body }
  },
  slack(url, { title, body }, link) {
    const lines = [forSlack(title), forSlack(body), link && `<${forSlack(link)}|Open in Spinney>`]
    return asJson(url, { text: lines.filter(Boolean).join('\n'), unfurl_links: false, unfurl_media: false })
  },
  json: (url, { title, body, needsUser, itemId }, link) =>
    asJson(url, { title, body, url: link, needsUser, itemId }),
}

function formatOf({ hostname }: URL): Format {
  if (hostname === 'hooks.slack.com') return 'slack'
  return hostname.split('.').includes('ntfy') ? 'ntfy' : 'json'
}

/** Its address is in the database, since a machine with no display has no keychain. */
export class WebhookSetting {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  describe(): Webhook | null {
    const row = this.row()
    return row ? { origin: new URL(row.url).origin, format: row.format } : null
  }

  set(given: string, chosen?: Format): Webhook {
    const url = URL.parse(given.trim())
    // The message does not repeat the address, which may hold a token.
    if (!url || !/^https?:$/.test(url.protocol))
      throw new SpinneyError(
        'invalid-input',
        'That is no web address.',
        'Write it in full, such as https://ntfy.sh/your-topic.',
      )
    const format = chosen ?? formatOf(url)
    if (format === 'ntfy' && url.pathname === '/')
      throw new SpinneyError(
        'invalid-input',
        'That address names no topic.',
        `Add one, as in ${url.origin}/your-topic.`,
      )
    this.store.run('REPLACE INTO webhook (rowid, url, format) VALUES (1, ?, ?)', url.href, format)
    return { origin: url.origin, format }
  }

  remove(): boolean {
    return this.store.run('DELETE FROM webhook') > 0
  }

  targets(servedAt: string | null): Target[] {
    const row = this.row()
    if (!row) return []
    const postFor = (message: Message): Post =>
      WRITERS[row.format](new URL(row.url), message, servedAt && `${servedAt}/${message.link}`)
    return [{ key: row.url, name: new URL(row.url).host, postFor }]
  }

  private row(): { url: string; format: Format } | undefined {
    return this.store.get('SELECT * FROM webhook')
  }
}
