import {
  ArrowLeft,
  ArrowRight,
  Check,
  CodeXml,
  ExternalLink,
  House,
  MonitorSmartphone,
  RotateCw,
} from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { IconButton } from '../../ui/button.tsx'
import { Menu } from '../../ui/menu.tsx'
import { attempt } from '../../ui/toast.ts'
import { toAddress } from './address.ts'
import type { Guest, GuestState } from './use-guest.ts'

const DEVICES = [
  { label: 'Fill the card', width: undefined },
  { label: 'Phone', width: 390 },
  { label: 'Tablet', width: 820 },
  { label: 'Laptop', width: 1280 },
]

interface ToolbarProps {
  guest: Guest | null
  state: GuestState
  home?: string
  width?: number
  onWidth: (width?: number) => void
  onGo: (address: string) => void
  onOutside: (address: string) => Promise<void>
}

export function Toolbar({ guest, state, home, width, onWidth, onGo, onOutside }: ToolbarProps): ReactNode {
  // Null unless the user is typing, so that a page that navigates does not wipe their text.
  const [typed, setTyped] = useState<string | null>(null)
  const address = state.url || home
  return (
    <div className="flex h-9 shrink-0 items-center gap-0.5 border-b border-line px-1.5">
      <IconButton icon={ArrowLeft} label="Back" disabled={!state.canGoBack} onClick={() => guest?.goBack()} />
      <IconButton
        icon={ArrowRight}
        label="Forward"
        disabled={!state.canGoForward}
        onClick={() => guest?.goForward()}
      />
      <IconButton icon={RotateCw} label="Reload" disabled={!state.ready} onClick={() => guest?.reload()} />
      <IconButton icon={House} label="Home" disabled={!home} onClick={() => home && onGo(home)} />
      <input
        aria-label="Address"
        placeholder="Type an address"
        spellCheck={false}
        className="input mx-1 min-h-6 flex-1 border-transparent py-0 font-mono text-xs"
        value={typed ?? address?.replace(/^http:\/\/(?=localhost|127\.)/, '') ?? ''}
        onChange={(event) => setTyped(event.target.value)}
        onFocus={(event) => event.target.select()}
        onBlur={() => setTyped(null)}
        onKeyDown={({ key, currentTarget }) => {
          if (key === 'Escape') currentTarget.blur()
          if (key !== 'Enter') return
          attempt(() => {
            onGo(toAddress(currentTarget.value, address))
            currentTarget.blur()
          })
        }}
      />
      <Menu
        trigger={
          <IconButton
            icon={MonitorSmartphone}
            label="Device width"
            className={width ? 'text-accent!' : undefined}
          />
        }
        items={DEVICES.map((device) => ({
          label: device.label,
          icon: device.width === width ? Check : MonitorSmartphone,
          note: device.width ? `${device.width} px` : undefined,
          run: () => onWidth(device.width),
        }))}
      />
      <IconButton
        icon={CodeXml}
        label="Developer tools"
        disabled={!state.ready}
        onClick={() => guest?.openDevTools()}
      />
      <IconButton
        icon={ExternalLink}
        label="Open in your browser"
        disabled={!address}
        onClick={() => address && attempt(() => onOutside(address))}
      />
    </div>
  )
}
