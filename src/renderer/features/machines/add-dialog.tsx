import { Check, LoaderCircle } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { here } from '../../host/client.ts'
import { loadMachines, otherMachines } from '../../host/machines.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog, showDialog } from '../../ui/dialog.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { useLeft } from '../../ui/use-left.ts'
import { useWork } from '../../ui/use-work.ts'

/** `build` for `me@build.example.com`, with a number if that is taken. */
function nameFor(destination: string): string {
  const host = destination.replace(/^ssh:\/\/|^.*@/g, '').replace(/:\d+\/?$/, '')
  const short = /^[\d.]+$/.test(host) ? host : (host.split('.')[0] ?? '')
  const plain =
    short
      .replace(/[^\w.-]+/g, '-')
      .replace(/^[\W_]+|-+$/g, '')
      .slice(0, 36) || 'machine'
  const isTaken = (name: string): boolean => otherMachines().some((machine) => machine.name === name)
  let name = plain
  for (let number = 2; isTaken(name); number++) name = `${plain}-${number}`
  return name
}

/** A step that tells of its own progress does so after a colon. */
const gistOf = (step: string): string => step.split(':')[0] ?? ''

function AddDialog({ close }: { close: (name: string) => void }): ReactNode {
  const [typed, setTyped] = useState('')
  const [steps, setSteps] = useState<string[]>([])
  const left = useLeft()
  const work = useWork()
  const destination = typed.trim().replace(/^ssh\s+/, '')

  async function add(): Promise<void> {
    setSteps([])
    const onItem = (step: string): void =>
      setSteps((earlier) => [...earlier.filter((each) => gistOf(each) !== gistOf(step)), step])
    const request = { name: nameFor(destination), destination }
    const { name } = await here.call('machines.add', request, { signal: left, onItem })
    await loadMachines()
    close(name)
  }
  return (
    <Dialog
      title="Add a machine"
      wide
      onSubmit={() => work.start(add)}
      actions={
        <Button type="submit" variant="primary" busy={work.busy} disabled={!destination}>
          Add
        </Button>
      }
    >
      <p className="text-muted">
        Agents and apps run there, and go on while this computer sleeps. Spinney logs in with your own ssh,
        and installs itself in your home folder.
      </p>
      <input
        autoFocus
        aria-label="SSH name"
        placeholder="build-box, or me@build.example.com"
        spellCheck={false}
        readOnly={work.busy}
        className="input shrink-0 font-mono text-xs"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      {work.busy && (
        <ol aria-label="Progress" className="flex flex-col gap-1.5">
          {steps.map((step) => (
            <li key={gistOf(step)} className="flex items-center gap-2">
              {step === steps.at(-1) ? (
                <LoaderCircle className="animate-spin text-working" />
              ) : (
                <Check className="text-accent" />
              )}
              {step}
            </li>
          ))}
        </ol>
      )}
      <FailureNote failure={work.failure} />
    </Dialog>
  )
}

/** Resolves to its name. */
export function addMachine(): Promise<string | undefined> {
  return showDialog<string>((close) => <AddDialog close={close} />)
}
