// A command of the user's own, started as an agent.
import type { Adapter } from './adapter.ts'

/** A placeholder counts only as a whole argument or an option's value, so its text never lands inside shell text. */
function fill(args: string[], values: Record<string, string>): string[] {
  return args.flatMap((word, index) => {
    const [, name = '', placeholder] = /^(--?[\w-]+=)?\{(task|instructions)\}$/.exec(word) ?? []
    if (!placeholder) return [word]
    const value = values[placeholder]
    if (!value) return []
    const readsAsOption = !name && value.startsWith('-') && !args.slice(0, index).includes('--')
    return [name + (readsAsOption ? ' ' : '') + value]
  })
}

export function registeredCommand(name: string, [program = '', ...args]: string[]): Adapter {
  return {
    name,
    label: name,
    program,
    install: null,
    models: [],
    permissionModes: [],
    launch: ({ task, briefing }) => ({ args: fill(args, { task, instructions: briefing }) }),
  }
}
