import { LoaderCircle, Server, ServerOff } from 'lucide-react'
import type { Machine } from '../../../shared/methods/machines.ts'
import type { Status } from '../../ui/status.tsx'

const STATUS: Record<Machine['state'], Status> = {
  connected: { icon: Server, word: 'Connected', tone: 'muted' },
  connecting: { icon: LoaderCircle, word: 'Connecting', tone: 'muted', spins: true },
  offline: { icon: ServerOff, word: 'Out of reach', tone: 'attention' },
  blocked: { icon: ServerOff, word: 'Needs you', tone: 'failed' },
}

export const statusOfLink = ({ state }: Machine): Status => STATUS[state]
