import type { Handlers } from '../../../shared/method.ts'
import type { machinesMethods } from '../../../shared/methods/machines.ts'
import { untilAborted } from '../../../shared/peer.ts'
import { remoteCliCommand, type SshQuestions } from '../login/index.ts'
import type { Machines } from './machines.ts'
import { relay, type RelayDeps } from './relay.ts'

type Deps = RelayDeps & { machines: Machines; questions: SshQuestions }

export function machinesHandlers(deps: Deps): Handlers<typeof machinesMethods> {
  const { machines, questions } = deps
  return {
    'machines.list': () => machines.list(),
    'machines.add': ({ sshConfig = null, ...target }, { signal, emit }) =>
      machines.add({ ...target, sshConfig }, signal, emit),
    'machines.connect': ({ name }, { signal, emit }) => machines.connect(name, signal, emit),
    'machines.update': ({ name, forwardAgent }) => machines.setForwardAgent(name, forwardAgent),
    'machines.remove': ({ name }) => machines.remove(name),
    'machines.call': ({ machine, method, input }, { signal, emit }) =>
      relay(deps, machines.get(machine), method, input, { signal, onItem: emit }),
    async 'machines.follow'({ method, input }, { signal, emit }) {
      // It ends by itself when its machine is removed.
      const follow = (machine: string): void => {
        const onItem = (item: unknown): void => emit({ machine, item })
        relay(deps, machines.get(machine), method, input, { signal, onItem }).catch(() => {})
      }
      for (const { name } of machines.list()) follow(name)
      await untilAborted(signal).then(machines.added.on(follow))
    },
    'machines.questions': (_input, { signal, emit }) => questions.listen(emit, signal),
    'machines.answer': ({ id, answer }) => questions.answer(id, answer),
    'machines.ask': ({ login, prompt, hint }, { signal }) => questions.ask(login, prompt, hint, signal),
    'machines.proxy': ({ name }) => machines.get(name).previews.proxyPort(),
    async 'machines.forward'({ name, url, worktreeId }) {
      const { calls, previews } = machines.get(name)
      const apps = worktreeId ? await calls.typed('apps.list', { worktreeId }) : []
      const running = apps.filter(({ state }) => state === 'listening' || state === 'starting')
      return previews.forward(
        url,
        running.flatMap(({ port, listensOn }) => (listensOn.length > 0 ? listensOn : port)),
      )
    },
    'machines.command': ({ name, args, terminal }) =>
      remoteCliCommand(machines.get(name).connection.target, args, terminal),
  }
}
