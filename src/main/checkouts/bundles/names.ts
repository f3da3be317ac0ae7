import { SpinneyError } from '../../../shared/errors.ts'
import { MAX_MEMBERS } from '../../../shared/limits.ts'
import type { Project } from '../../../shared/methods/projects.ts'
import { memberPart } from '../setup/index.ts'

/** A member's name is that of its folder and of its variables, so no two may be alike in either. */
export function refuseAlikeNames(projects: Pick<Project, 'id' | 'name'>[]): void {
  const keyOf = (name: string): string => memberPart(name.toLowerCase())
  for (const [index, { id, name }] of projects.entries()) {
    const earlier = projects.slice(0, index).find((other) => keyOf(other.name) === keyOf(name))
    if (earlier?.id === id)
      throw new SpinneyError(
        'already-a-member',
        `${name} is in this task already.`,
        'Name each repository once.',
      )
    if (earlier)
      throw new SpinneyError(
        'same-name',
        `Two repositories, ${earlier.name} and ${name}, would have the same folder or the same variables.`,
        'Rename the folder of one, and run `spinney relink` there.',
      )
  }
  if (projects.length > MAX_MEMBERS)
    throw new SpinneyError(
      'too-many-repositories',
      `A task takes at most ${MAX_MEMBERS} repositories.`,
      'Leave some out.',
    )
}
