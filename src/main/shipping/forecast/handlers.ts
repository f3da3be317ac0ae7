import { relative, resolve, sep } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import { MAX_TASK_BYTES } from '../../../shared/limits.ts'
import { inRepository } from '../../../shared/members.ts'
import type { Handlers } from '../../../shared/method.ts'
import type { ClashingFile, conflictMethods } from '../../../shared/methods/conflicts.ts'
import { fitted, oneLine, quoted } from '../../../shared/quoting.ts'
import type { Worktrees } from '../../checkouts/worktrees/index.ts'
import { isInside } from '../../platform/system/index.ts'
import type { Agents } from '../../running/agents/index.ts'
import type { Forecaster } from './forecast.ts'

type Deps = { forecaster: Forecaster; worktrees: Worktrees; agents: Agents }

const MOST_PATHS = 200

function warning(other: string, advice: string, files: ClashingFile[]): string {
  const places = files.flatMap(({ path, regions }) =>
    regions.length === 0
      ? [`${oneLine(path)}: one side deletes or moves it, or it is binary.`]
      : regions.map(
          ({ line, a, b }) => `${oneLine(path)}:${line}\nYours:\n${quoted(a)}\nTheirs:\n${quoted(b)}`,
        ),
  )
  return fitted(
    [`Your changes will conflict with those on ${other}. ${advice}`, ...places].join('\n\n'),
    MAX_TASK_BYTES / 4,
  )
}

export function conflictHandlers({ forecaster, worktrees, agents }: Deps): Handlers<typeof conflictMethods> {
  return {
    async 'conflicts.forecast'({ projectId, fresh }) {
      const { contenders, ...forecast } = await forecaster.survey(projectId, fresh)
      return forecast
    },
    'conflicts.lines': ({ projectId, aId, bId }) => forecaster.lines(projectId, aId, bId),
    async 'conflicts.whoChanges'({ worktreeId, path }) {
      const { projectId, path: checkout } = worktrees.get(worktreeId)
      if (!isInside(checkout, resolve(checkout, path)))
        throw new SpinneyError(
          'outside-checkout',
          `${path} is outside this worktree.`,
          'Name a file or folder in it.',
        )
      const wanted = relative(checkout, resolve(checkout, path)).replaceAll(sep, '/')
      const matches = (file: string): boolean => !wanted || file === wanted || file.startsWith(`${wanted}/`)
      const { contenders, pairs } = await forecaster.survey(projectId, true)
      return contenders
        .filter(({ worktree }) => worktree.id !== worktreeId)
        .map(({ worktree: { id, title }, name, side }) => ({
          branch: name,
          title,
          paths: [...side.own.files].filter(matches).slice(0, MOST_PATHS),
          conflicts:
            pairs
              .find(({ aId, bId }) => [aId, bId].includes(id) && [aId, bId].includes(worktreeId))
              ?.files.filter(matches) ?? [],
        }))
        .filter(({ paths }) => paths.length > 0)
    },
    async 'conflicts.tell'({ worktreeId, otherId }, { signal }) {
      const { projectId, base } = worktrees.get(worktreeId)
      const { order } = await forecaster.survey(projectId, true)
      const nameOf = (id: string): string => worktrees.get(id).branch ?? worktrees.get(id).title
      const adviceFor = (id: string, rival: string | null): string =>
        rival === null
          ? 'Commit, update from the base, and resolve it now.'
          : order.indexOf(nameOf(id)) < order.indexOf(nameOf(rival))
            ? 'Yours is expected to land first. Keep your edits to these lines as small as the task allows.'
            : 'Theirs is expected to land first. Avoid these lines if you can; if not, update from the base once it has landed. Do not edit their worktree.'
      const sides: [string, string | null][] =
        otherId === null
          ? [[worktreeId, null]]
          : [
              [worktreeId, otherId],
              [otherId, worktreeId],
            ]
      // A warning is no reason to start an agent where there is none.
      const heard = sides.filter(([id]) => agents.list({ worktreeId: id }).length > 0)
      if (heard.length === 0)
        throw new SpinneyError(
          'no-agent',
          'No agent is open on either side.',
          'Start one there, then tell it.',
        )
      return Promise.all(
        heard.map(async ([id, rival]) => {
          const files = await forecaster.lines(projectId, id, rival)
          if (files.length === 0)
            throw new SpinneyError(
              'nothing-to-send',
              'They do not conflict any more.',
              'There is nothing to tell.',
            )
          return agents.send(
            {
              worktreeId: id,
              text: inRepository(
                worktrees.get(id),
                warning(rival ? nameOf(rival) : base, adviceFor(id, rival), files),
              ),
            },
            signal,
          )
        }),
      )
    },
  }
}
