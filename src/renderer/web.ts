// The entry in a browser. Nothing that calls the host is imported here, since that reads the bridge as it loads.
import { PAIRING_MARK } from '../shared/serving.ts'
import { browserBridge } from './browser/bridge.ts'
import { BrowserLink } from './browser/link.ts'
import { pairIfInvited } from './browser/pairing.ts'
import { fitPageToLayout, usesPhoneLayout } from './ui/layout.ts'
import './styles/window.css'

const link = new BrowserLink()
window.spinney = browserBridge(link)

document.documentElement.dataset.theme = matchMedia('(prefers-color-scheme: light)').matches
  ? 'light'
  : 'dark'
fitPageToLayout()
window.addEventListener('hashchange', () => location.hash.startsWith(PAIRING_MARK) && location.reload())

const loading = usesPhoneLayout() ? import('./phone/start.tsx') : import('./browser/start-window.tsx')

async function start(): Promise<void> {
  const refusal = await pairIfInvited()
  const outcome = await link.start()
  if (outcome === 'connected') return (await loading).start()
  const { showClosedDoor } = await import('./browser/closed-door.tsx')
  showClosedDoor(outcome, refusal, link)
}
void start()
