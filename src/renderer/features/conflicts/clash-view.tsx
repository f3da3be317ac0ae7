import { Bot } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Clash, Region } from '../../../shared/methods/conflicts.ts'
import { count } from '../../../shared/text.ts'
import { call } from '../../host/client.ts'
import { useHost } from '../../host/queries.ts'
import { Button } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { attempt } from '../../ui/toast.ts'
import { sendToAgent, useSending } from '../agents/index.ts'

const subjectOf = ({ b }: Clash): string => `the conflict with ${b}`

export function tellAgents(clash: Clash): Promise<void> {
  return sendToAgent(clash.aId, subjectOf(clash), () =>
    call('conflicts.tell', { worktreeId: clash.aId, otherId: clash.bId }),
  )
}

export function TellButton({ clash }: { clash: Clash }): ReactNode {
  return (
    <Button
      icon={Bot}
      busy={useSending(clash.aId, subjectOf(clash))}
      onClick={() => attempt(() => tellAgents(clash))}
    >
      {clash.bId ? 'Tell both agents' : 'Tell the agent'}
    </Button>
  )
}

function Lines({ text }: { text: Region['a'] }): ReactNode {
  return (
    <td className="border-l border-line px-2.5 py-1.5 align-top font-mono whitespace-pre-wrap wrap-anywhere select-text [font-variant-ligatures:none]">
      {text.replace(/\r?\n$/, '') || (
        <span className="font-sans text-muted">{text ? 'A blank line' : 'Deleted'}</span>
      )}
    </td>
  )
}

/** The clashing lines, side by side. */
export function ClashView({
  projectId,
  clash: { a, b, aId, bId, files },
}: {
  projectId: string
  clash: Clash
}): ReactNode {
  const { data = [], error } = useHost('conflicts.lines', { projectId, aId, bId })
  return (
    <div className="flex flex-col gap-2 text-xs">
      <FailureNote failure={error} />
      {data.map(({ path, regions }) => (
        <div key={path} className="overflow-hidden rounded-lg border border-line">
          <p className="bg-raised px-2.5 py-1.5 font-medium wrap-anywhere">{path}</p>
          {regions.length === 0 ? (
            <p className="border-t border-line px-2.5 py-1.5 text-muted">
              It is binary, or one side deletes or moves it.
            </p>
          ) : (
            <table aria-label={`Clashing lines in ${path}`} className="w-full table-fixed text-left">
              <thead className="text-muted">
                <tr className="border-t border-line *:truncate *:px-2.5 *:py-1 *:font-normal">
                  <th className="w-14 text-right">Line</th>
                  <th className="border-l border-line">{a}</th>
                  <th className="border-l border-line">{b}</th>
                </tr>
              </thead>
              <tbody>
                {regions.map((region, index) => (
                  <tr key={index} className="border-t border-line">
                    <td className="px-2.5 py-1.5 text-right align-top font-mono text-muted">{region.line}</td>
                    <Lines text={region.a} />
                    <Lines text={region.b} />
                  </tr>
                ))}
              </tbody>
            </table>
          )}
        </div>
      ))}
      {data.length > 0 && files.length > data.length && (
        <p className="text-muted">And {count(files.length - data.length, 'more file')}.</p>
      )}
    </div>
  )
}
