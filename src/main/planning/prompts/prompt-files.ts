import { readdir, readFile, stat } from 'node:fs/promises'
import { hasCode, messageOf } from '../../../shared/errors.ts'
import { MAX_TASK_FILE_BYTES } from '../../../shared/limits.ts'
import type { SavedPrompt } from '../../../shared/methods/prompts.ts'
import { taskFrom } from '../../../shared/task-text.ts'
import { firstLine } from '../../../shared/text.ts'

const MAX_PROMPTS = 200
const MARKDOWN = /^([^.].*)\.md$/is
const byName = new Intl.Collator('en', { numeric: true })

export const nameOf = (file: string): string => firstLine(file.replace(MARKDOWN, '$1')).normalize()

export async function promptFilesIn(folder: string): Promise<string[]> {
  const files = await readdir(folder).catch((error: unknown) => {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return []
    throw error
  })
  return files.filter((file) => MARKDOWN.test(file)).sort(byName.compare)
}

async function readPrompt(path: string): Promise<string> {
  const stats = await stat(path)
  // Reading a pipe would never end.
  if (!stats.isFile()) throw new Error('It is not a file.')
  return taskFrom(stats.size > MAX_TASK_FILE_BYTES ? null : await readFile(path), 'It')
}

/** `locate` gives the path of a file in the folder, or of the folder itself. What it refuses is listed with the reason. */
export async function readPrompts(
  source: SavedPrompt['source'],
  locate: (file: string) => string,
): Promise<SavedPrompt[]> {
  const unusable = (name: string, problem: string): SavedPrompt => ({ name, source, text: '', problem })
  async function read(file: string, index: number): Promise<SavedPrompt> {
    const name = nameOf(file)
    if (index === MAX_PROMPTS)
      return unusable(name, `Only the first ${MAX_PROMPTS} prompts of a folder are read.`)
    try {
      return { name, source, text: await readPrompt(locate(file)), problem: null }
    } catch (error) {
      return unusable(name, messageOf(error))
    }
  }
  try {
    return await Promise.all((await promptFilesIn(locate(''))).slice(0, MAX_PROMPTS + 1).map(read))
  } catch (error) {
    return [unusable('prompts', messageOf(error))]
  }
}
