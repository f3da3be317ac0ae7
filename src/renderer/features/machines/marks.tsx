import { Laptop, Server } from 'lucide-react'
import type { ReactNode } from 'react'
import { useMachine, useMachineNames } from '../../host/machines.ts'
import { HERE } from '../../host/places.ts'
import { Select } from '../../ui/select.tsx'
import { StatusBadge } from '../../ui/status.tsx'
import { clockTime } from '../../ui/time.ts'
import { showMachine, useShownMachine } from '../navigation/index.ts'
import { statusOfLink } from './status.ts'

/** Nothing for this machine. For one that is out of reach, it says how old the view beside it is. */
export function MachineBadge({ machine: name }: { machine: string }): ReactNode {
  const machine = useMachine(name)
  if (!machine) return null
  const word = machine.heardAt === null ? name : `${name}, as of ${clockTime(machine.heardAt)}`
  return <StatusBadge status={{ ...statusOfLink(machine), word }} />
}

/** For a page about one machine at a time. Nothing while there is only one. */
export function MachineChoice(): ReactNode {
  const names = useMachineNames()
  const shown = useShownMachine()
  if (names.length === 1) return null
  return (
    <Select
      label="Machine"
      icon={shown === HERE ? Laptop : Server}
      value={names.indexOf(shown)}
      options={names.map((name, value) => ({ value, label: name === HERE ? 'This machine' : name }))}
      onChange={(index) => showMachine(names[index] ?? HERE)}
    />
  )
}
