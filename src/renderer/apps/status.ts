import { CircleCheck, CircleStop, CircleX, LoaderCircle } from 'lucide-react'
import type { AppStatus } from '../../shared/methods/apps.ts'
import type { Status } from '../ui/status.tsx'

export function appStatus({ state, exitCode }: AppStatus): Status {
  if (state === 'listening') return { icon: CircleCheck, word: 'Listening', tone: 'good' }
  if (state === 'starting') return { icon: LoaderCircle, word: 'Starting', tone: 'working', spins: true }
  if (state === 'exited' && exitCode)
    return { icon: CircleX, word: `Exited with ${exitCode}`, tone: 'failed' }
  return { icon: CircleStop, word: state === 'exited' ? 'Exited' : 'Stopped', tone: 'muted' }
}
