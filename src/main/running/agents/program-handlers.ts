import type { Handlers } from '../../../shared/method.ts'
import type { programMethods } from '../../../shared/methods/programs.ts'
import type { Programs } from './programs.ts'

export function programHandlers(programs: Programs): Handlers<typeof programMethods> {
  return {
    'agents.programs': () => programs.list(),
    'agents.versions': (options) => programs.versions(options),
    'agents.defaultMode': ({ projectId }) => ({ mode: programs.defaultMode(projectId) }),
    'agents.setDefaultMode': ({ projectId, mode }) => programs.setDefaultMode(projectId, mode),
    'agents.register': ({ name, command }) => programs.register(name, command),
    'agents.unregister': ({ name }) => programs.unregister(name),
  }
}
