import { File, ScrollText } from 'lucide-react'
import type { SavedPrompt } from '../../../shared/methods/prompts.ts'
import { firstLine } from '../../../shared/text.ts'
import { useHost } from '../../host/queries.ts'
import type { Choice } from '../../ui/picker.tsx'

const MOST_SHOWN = 7
const PROMPT_NAME = /^\/([^\n/]{0,60})$/
const FILE_NAME = /(?<=^|[\s(])@([^\s@"]{0,200})$/

export interface Completion extends Choice {
  /** Takes the place of what was typed. */
  text: string
  /** It is plainly what was meant, so Enter may take it. Any other takes Tab or an arrow key. */
  obvious: boolean
}

/** What could complete the text before the caret: a saved prompt after a leading `/`, or a file after `@`. */
export function useCompletions(
  beforeCaret: string,
  prompts: SavedPrompt[],
  worktreeId: string | undefined,
): { typed: string; completions: Completion[] } {
  const [mention, query] = FILE_NAME.exec(beforeCaret) ?? []
  const search = worktreeId && query !== undefined ? { worktreeId, query } : null
  const paths = useHost('files.search', search, { keepPrevious: true }).data ?? []
  if (mention && search) {
    const completions = paths.map((path) => ({
      id: path,
      label: path,
      icon: File,
      text: `@${/[\s"]/.test(path) ? JSON.stringify(path) : path} `,
      obvious:
        search.query !== '' &&
        !paths.includes(search.query) &&
        path.toLowerCase().includes(search.query.toLowerCase()),
    }))
    completions.sort((a, b) => Number(b.obvious) - Number(a.obvious))
    return { typed: mention, completions: completions.slice(0, MOST_SHOWN) }
  }
  const [typed = '', wanted] = PROMPT_NAME.exec(beforeCaret) ?? []
  const completions = prompts
    .filter(
      ({ name, problem }) =>
        wanted !== undefined && !problem && name.toLowerCase().includes(wanted.toLowerCase()),
    )
    .map(({ name, source, text }) => ({
      id: `${source}/${name}`,
      label: name,
      detail: firstLine(text),
      icon: ScrollText,
      text: `${text} `,
      obvious: true,
    }))
  return { typed, completions: completions.slice(0, MOST_SHOWN) }
}
