import { CircleCheck, CircleStop, CircleX, LoaderCircle, TriangleAlert } from 'lucide-react'
import type { AppStatus } from '../../../shared/methods/apps.ts'
import type { Status } from '../../ui/status.tsx'

const TROUBLES = {
  'other-port': 'On another port',
  'port-in-use': 'Port in use',
  'no-port': 'No port open',
  outdated: 'Needs a restart',
}

export function appStatus({ state, exitCode, trouble }: AppStatus): Status {
  if (trouble) return { icon: TriangleAlert, word: TROUBLES[trouble.kind], tone: 'attention' }
  if (state === 'running') return { icon: CircleCheck, word: 'Running', tone: 'good' }
  if (state === 'listening') return { icon: CircleCheck, word: 'Listening', tone: 'good' }
  if (state === 'starting') return { icon: LoaderCircle, word: 'Starting', tone: 'working', spins: true }
  if (state === 'exited' && exitCode)
    return { icon: CircleX, word: `Exited with ${exitCode}`, tone: 'failed' }
  return { icon: CircleStop, word: state === 'exited' ? 'Exited' : 'Stopped', tone: 'muted' }
}
