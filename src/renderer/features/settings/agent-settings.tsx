import { CircleCheck, CircleDashed, Copy, RotateCw, X } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { AgentProgram, AgentVersion } from '../../../shared/methods/programs.ts'
import { desktop, on } from '../../host/client.ts'
import { HERE } from '../../host/places.ts'
import { useHostOn } from '../../host/queries.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { FailureNote } from '../../ui/failure-note.tsx'
import { Field, PageBody, Section } from '../../ui/field.tsx'
import { Badge, StatusBadge, type Status } from '../../ui/status.tsx'
import { attempt } from '../../ui/toast.ts'
import { useWork } from '../../ui/use-work.ts'
import { MachineChoice } from '../machines/index.ts'
import { useShownMachine } from '../navigation/index.ts'
import { splitCommandLine } from './command-line.ts'
import { DefaultMode } from './default-mode.tsx'
import { NumberSetting, SwitchSetting } from './setting-fields.tsx'
import { updateSettings } from './use-settings.ts'

const INSTALLED: Status = { icon: CircleCheck, word: 'Installed', tone: 'good' }
const NOT_INSTALLED: Status = { icon: CircleDashed, word: 'Not installed', tone: 'muted' }

function ProgramRow({
  program: { name, label, installed, isDefault, command, install },
  release,
  refresh,
}: {
  program: AgentProgram
  release: AgentVersion | undefined
  refresh: () => unknown
}): ReactNode {
  const machine = useShownMachine()
  const howToGet = installed ? null : install
  const line = command?.join(' ') ?? howToGet
  // A built-in one keeps a line for its version, so that the rows stay in place when that arrives.
  const hint = line ? (
    <code>{line}</code>
  ) : (
    <>
      {release ? `Version ${release.version ?? 'unknown'}` : 'Asking for its version…'}
      {release?.missing.map((lack) => (
        <p key={lack} className="text-text">
          {lack}
        </p>
      ))}
    </>
  )
  return (
    <Field label={label} hint={hint}>
      {howToGet && (
        <IconButton
          icon={Copy}
          label={`Copy how to get ${label}`}
          onClick={() => attempt(() => desktop.writeClipboard(howToGet))}
        />
      )}
      {command && (
        <IconButton
          icon={X}
          label={`Forget ${label}`}
          onClick={() => attempt(() => on(machine).call('agents.unregister', { name }))}
        />
      )}
      {installed &&
        (isDefault ? (
          <Badge>Default</Badge>
        ) : (
          <Button
            variant="link"
            onClick={() => attempt(() => updateSettings({ defaultAgent: name }, machine).then(refresh))}
          >
            Make default
          </Button>
        ))}
      <StatusBadge status={installed ? INSTALLED : NOT_INSTALLED} />
    </Field>
  )
}

function RegisterForm(): ReactNode {
  const machine = useShownMachine()
  const [name, setName] = useState('')
  const [line, setLine] = useState('')
  const work = useWork()
  async function register(): Promise<void> {
    await on(machine).call('agents.register', { name: name.trim(), command: splitCommandLine(line) })
    setName('')
    setLine('')
  }
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault()
        work.start(register)
      }}
    >
      <div className="flex gap-2">
        <input
          aria-label="Agent name"
          placeholder="Name"
          spellCheck={false}
          className="input w-36"
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
        <input
          aria-label="Agent command"
          placeholder="my-agent --prompt {task}"
          spellCheck={false}
          className="input flex-1 font-mono text-xs"
          value={line}
          onChange={(event) => setLine(event.target.value)}
        />
        <Button type="submit" busy={work.busy} disabled={!name.trim() || !line.trim()}>
          Register
        </Button>
      </div>
      <FailureNote className="mt-2" failure={work.failure} />
    </form>
  )
}

export function AgentSettings(): ReactNode {
  const machine = useShownMachine()
  const { data: programs = [], error, refetch } = useHostOn(machine, 'agents.programs', {})
  const { data: versions, refetch: refetchVersions } = useHostOn(machine, 'agents.versions', {})
  const looking = useWork()
  async function lookAgain(): Promise<void> {
    await refetch()
    await on(machine).call('agents.versions', { afresh: true })
    await refetchVersions()
  }
  return (
    <PageBody
      title="Agents"
      summary={`Spinney runs the agents on your PATH${machine === HERE ? '' : ` on ${machine}`}, with your own accounts.`}
      actions={
        <>
          <MachineChoice />
          <Button icon={RotateCw} busy={looking.busy} onClick={() => looking.start(lookAgain)}>
            Look again
          </Button>
        </>
      }
    >
      <FailureNote failure={error ?? looking.failure} />
      <DefaultMode />
      {programs
        .toSorted((a, b) => Number(b.installed) - Number(a.installed))
        .map((program) => (
          <ProgramRow
            key={program.name}
            program={program}
            release={versions?.find(({ name }) => name === program.name)}
            refresh={refetch}
          />
        ))}
      <Section title="At work">
        <NumberSetting
          name="maxAgents"
          label="Agents that work at once"
          hint="Further tasks wait in a queue. An agent that is idle or waits for you does not count."
          unit="agent"
          options={[1, 2, 3, 4, 6, 8, 12, 16, 24, 50]}
        />
        {machine === HERE && (
          <SwitchSetting
            name="keepAwake"
            label="Keep this machine awake"
            hint="While an agent works and the app is open."
          />
        )}
      </Section>
      <Section
        title="Register any command"
        hint="It starts without a shell. An argument {task} becomes the task."
      >
        <RegisterForm />
      </Section>
    </PageBody>
  )
}
