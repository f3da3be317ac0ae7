// Saved prompts are Markdown files: the user's own in the data folder, and a team's in the repository.
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { SpinneyError } from '../../../shared/errors.ts'
import type { Handlers } from '../../../shared/method.ts'
import type { promptMethods } from '../../../shared/methods/prompts.ts'
import { resolveInside } from '../../checkouts/files/index.ts'
import type { Projects } from '../../checkouts/projects/index.ts'
import type { Foundations } from '../../platform/foundations.ts'
import { nameOf, promptFilesIn, readPrompts } from './prompt-files.ts'

export function promptHandlers({
  home,
  events,
  projects,
}: Foundations & { projects: Projects }): Handlers<typeof promptMethods> {
  const own = join(home, 'prompts')
  return {
    async 'prompts.list'({ projectId }) {
      const { path } = projects.get(projectId)
      return [
        ...(await readPrompts('user', (file) => join(own, file))),
        // A link must not put a file from elsewhere on this machine into a task.
        ...(await readPrompts('repository', (file) => resolveInside(path, `.spinney/prompts/${file}`))),
      ]
    },
    async 'prompts.save'({ name, text }) {
      // Names that differ only in case are one file on macOS and Windows.
      if ((await promptFilesIn(own)).some((file) => nameOf(file).toLowerCase() === name.toLowerCase()))
        throw new SpinneyError(
          'prompt-exists',
          `You have a prompt called “${name}” already.`,
          'Choose another name, or delete that one first.',
        )
      await mkdir(own, { recursive: true })
      await writeFile(join(own, `${name}.md`), `${text}\n`, { flag: 'wx' })
      events.changed('prompts')
    },
    async 'prompts.remove'({ name }) {
      const file = (await promptFilesIn(own)).find((each) => nameOf(each) === name)
      if (!file)
        throw new SpinneyError(
          'prompt-not-found',
          `You have no prompt called “${name}”.`,
          'A repository’s prompt is deleted with its file.',
        )
      await rm(join(own, file))
      events.changed('prompts')
    },
  }
}
