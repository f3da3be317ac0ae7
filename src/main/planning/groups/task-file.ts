import { resolve } from 'node:path'
import { z } from 'zod'
import { hasCode, messageOf, SpinneyError } from '../../../shared/errors.ts'
import { Word } from '../../../shared/method.ts'
import { LaneId, MAX_LANES } from '../../../shared/methods/groups.ts'
import { Detail } from '../../../shared/methods/threads.ts'
import {
  invalidSetup,
  nearestLine,
  parseDocument,
  readSetupText,
  validate,
  type KeyPath,
} from '../../checkouts/setup/index.ts'
import { clashingBranch, isValidBranch } from '../../checkouts/worktrees/index.ts'
import { graphFault } from '../threads/index.ts'

/** YAML reads `id: 1` as a number. */
const text = <Schema extends z.ZodType<string>>(schema: Schema): z.ZodPreprocess<Schema> =>
  z.preprocess((value) => (typeof value === 'number' ? String(value) : value), schema)

const FileTask = z.strictObject({
  id: text(LaneId),
  branch: text(Word.refine(isValidBranch, 'is not a valid branch name')),
  prd: z.string().trim().min(1, 'must not be empty').pipe(Detail),
  depends_on: z.preprocess((value) => [value ?? []].flat(), z.array(text(LaneId))),
  agent: Word.nullish(),
})

const Content = z.strictObject({
  base_branch: text(Word).nullish(),
  worktree_dir: Word.nullish(),
  tasks: z.array(FileTask).min(1, 'must hold a task').max(MAX_LANES, `must hold at most ${MAX_LANES} tasks`),
})

export interface TaskFile extends z.infer<typeof Content> {
  warnings: string[]
  /** An error that names the line of this key. */
  faultAt: (path: KeyPath, cause: string) => SpinneyError
}

const asTaskFileError = (error: unknown): SpinneyError =>
  new SpinneyError('task-file-invalid', messageOf(error), 'Correct it, then try again. Nothing was started.')

async function parse(root: string, file: string): Promise<TaskFile> {
  const path = resolve(root, file)
  const source = await readSetupText('', path)
  if (source === null)
    throw new SpinneyError(
      'task-file-not-found',
      `There is no file ${path}.`,
      'Write one with `tasks`, each with `id`, `branch` and `prd`.',
    )
  const document = parseDocument(file, source)
  const faultAt = (key: KeyPath, cause: string): SpinneyError =>
    asTaskFileError(invalidSetup(file, nearestLine(document, key), cause))
  const { value, warnings } = validate(document, Content)
  const fault = graphFault(value.tasks.map(({ id, depends_on: dependsOn }) => ({ id, dependsOn })))
  if (fault) throw faultAt(['tasks', fault.index, fault.key === 'id' ? 'id' : 'depends_on'], fault.message)
  for (const [index, { branch }] of value.tasks.entries()) {
    const earlier = value.tasks.slice(0, index).map((task) => task.branch)
    const clash = earlier.includes(branch) ? branch : clashingBranch(branch, earlier)
    if (clash) throw faultAt(['tasks', index, 'branch'], `an earlier task has the branch ${clash}`)
  }
  return { ...value, warnings, faultAt }
}

export function readTaskFile(root: string, file: string): Promise<TaskFile> {
  return parse(root, file).catch((error: unknown) => {
    throw hasCode(error, 'setup-invalid') ? asTaskFileError(error) : error
  })
}
