import { useEffect, useState, useSyncExternalStore, type ReactNode } from 'react'
import type { Load } from '../../../shared/methods/machine.ts'
import { formatBytes } from '../../../shared/text.ts'
import { on } from '../../host/client.ts'
import { HERE } from '../../host/places.ts'
import { PageBody } from '../../ui/field.tsx'
import { ProgressBar } from '../../ui/status.tsx'
import { toastFailure } from '../../ui/toast.ts'
import { MachineChoice } from '../machines/index.ts'
import { useShownMachine } from '../navigation/index.ts'

function onVisibility(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener)
  return () => document.removeEventListener('visibilitychange', listener)
}

export function Activity(): ReactNode {
  const machine = useShownMachine()
  const [measured, setMeasured] = useState<Record<string, Load[]>>({})
  const loads = measured[machine] ?? []
  const hidden = useSyncExternalStore(onVisibility, () => document.hidden)
  useEffect(() => {
    if (hidden) return
    return on(machine).subscribe(
      'machine.activity',
      {},
      (all) => setMeasured({ [machine]: all }),
      toastFailure,
    )
  }, [hidden, machine])
  const total = loads.reduce((sum, { bytes }) => sum + bytes, 0)
  return (
    <PageBody
      wide
      title="Activity"
      actions={<MachineChoice />}
      summary={`${formatBytes(total)} in all. It is measured only while this page is open.`}
    >
      <table className="w-full table-fixed text-left [&_td]:py-2.5 [&_td]:pr-3 [&_th]:py-2 [&_th]:pr-3 [&_tr]:border-b [&_tr]:border-line">
        <thead className="text-xs text-muted [&_th]:font-medium">
          <tr>
            <th>Worktree</th>
            <th className="w-24 text-right">Processes</th>
            <th className="w-20 text-right">CPU</th>
            <th className="w-[30%] text-right">Memory</th>
          </tr>
        </thead>
        <tbody className="tabular-nums">
          {loads
            .toSorted((a, b) => b.bytes - a.bytes)
            .map(({ worktreeId, title, programs, processes, cpu, bytes }) => (
              <tr key={worktreeId}>
                <td>
                  <div className="truncate font-semibold">{title}</div>
                  <div className="truncate text-xs text-muted">
                    {worktreeId
                      ? programs.join(', ')
                      : `${machine === HERE ? 'The window, the' : 'The'} host and the terminal host`}
                  </div>
                </td>
                <td className="text-right">{processes}</td>
                <td className="text-right">{cpu === null ? '…' : `${cpu.toFixed(1)}%`}</td>
                <td>
                  <div className="flex items-center gap-3 pl-6">
                    <ProgressBar label={`Share of the memory: ${title}`} value={bytes / (total || 1)} />
                    <span className="w-16 text-right">{formatBytes(bytes)}</span>
                  </div>
                </td>
              </tr>
            ))}
        </tbody>
      </table>
      <p className="mt-3 text-xs text-muted">
        A worktree that runs nothing is not listed. Put an idle agent to sleep to free its memory.
      </p>
    </PageBody>
  )
}
