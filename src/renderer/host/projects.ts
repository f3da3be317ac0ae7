import type { Project } from '../../shared/methods/projects.ts'
import { otherMachines, useOtherMachines } from './machines.ts'
import { HERE, machineOf } from './places.ts'
import { hostQueryOn, queryClient, useHostOn } from './queries.ts'

/** Of every machine. Those of one that is out of reach are as they last were. */
export function useProjects(): Project[] | undefined {
  const own = useHostOn(HERE, 'projects.list', {}).data
  const others = useOtherMachines()
  return own && [...own, ...others.flatMap(({ projects }) => projects)]
}

export function knownProjects(): Project[] {
  const own = queryClient.getQueryData<Project[]>(hostQueryOn(HERE, 'projects.list', {}).queryKey) ?? []
  return [...own, ...otherMachines().flatMap(({ projects }) => projects)]
}

/** Its name, and its machine's unless that is this one. */
export function projectLabel({ id, name }: Project): string {
  const machine = machineOf({ projectId: id })
  return machine === HERE ? name : `${name} on ${machine}`
}
