// The other machines, and whether each is connected.
import { useShallow } from 'zustand/react/shallow'
import type { Machine } from '../../shared/methods/machines.ts'
import type { Project } from '../../shared/methods/projects.ts'
import { here } from './client.ts'
import { useMachineStore } from './machine-store.ts'
import { HERE, learnPlaces } from './places.ts'

export const otherMachines = (): Machine[] => useMachineStore.getState().all

export const useOtherMachines = (): Machine[] => useMachineStore(({ all }) => all)

/** Undefined for this one. */
export function useMachine(name: string): Machine | undefined {
  return useMachineStore(({ all }) => all.find((machine) => machine.name === name))
}

/** This one comes first. */
export function useMachineNames(): string[] {
  return useMachineStore(useShallow(({ all }) => [HERE, ...all.map(({ name }) => name)]))
}

/** Returns the names of those that are gone. */
export async function loadMachines(): Promise<string[]> {
  const all = await here.call('machines.list', {})
  const before = otherMachines()
  for (const { name, projects } of all) learnPlaces(name, projects)
  if (JSON.stringify(all) !== JSON.stringify(before)) useMachineStore.setState({ all })
  return before.map(({ name }) => name).filter((name) => !all.some((machine) => machine.name === name))
}

/** For one that was just added there, ahead of the host's word. */
export function noteProject(name: string, project: Project): void {
  const isMissing = (machine: Machine): boolean =>
    machine.name === name && !machine.projects.some(({ id }) => id === project.id)
  useMachineStore.setState(({ all }) => ({
    all: all.map((machine) =>
      isMissing(machine) ? { ...machine, projects: [...machine.projects, project] } : machine,
    ),
  }))
}

export function isConnected(name: string): boolean {
  const { own, all } = useMachineStore.getState()
  if (own.state !== 'connected') return false
  return name === HERE || all.some((machine) => machine.name === name && machine.state === 'connected')
}

export function useIsConnected(name: string): boolean {
  return useMachineStore(() => isConnected(name))
}

export function untilConnected(name: string, signal?: AbortSignal): Promise<void> {
  if (isConnected(name)) return Promise.resolve()
  return new Promise((resolve) => {
    const stop = useMachineStore.subscribe(() => {
      if (!isConnected(name)) return
      stop()
      resolve()
    })
    signal?.addEventListener('abort', stop)
  })
}
