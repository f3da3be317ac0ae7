import { CircleX, Save, ScrollText, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import { SpinneyError } from '../../../shared/errors.ts'
import type { SavedPrompt } from '../../../shared/methods/prompts.ts'
import { firstLine } from '../../../shared/text.ts'
import { on } from '../../host/client.ts'
import { HERE } from '../../host/places.ts'
import { askText } from '../../ui/ask-text.tsx'
import { IconButton } from '../../ui/button.tsx'
import { ask } from '../../ui/dialog.tsx'
import { Menu } from '../../ui/menu.tsx'
import { pick } from '../../ui/picker.tsx'

async function save(machine: string, text: string): Promise<void> {
  if (!text.trim())
    throw new SpinneyError(
      'invalid-input',
      'There is nothing to save yet.',
      'Write the prompt in the field first.',
    )
  await askText({
    title: 'Save as a prompt',
    label: 'Name',
    action: 'Save',
    hint: `Type / and its name to use it, in any project${machine === HERE ? '' : ` on ${machine}`}. To share one with your team, put it in .spinney/prompts as a Markdown file.`,
    save: (name) => on(machine).call('prompts.save', { name, text }),
  })
}

async function remove(machine: string, own: SavedPrompt[]): Promise<void> {
  const choices = own.map(({ name, text }) => ({
    id: name,
    label: name,
    detail: firstLine(text),
    icon: ScrollText,
  }))
  const picked = await pick('Delete a saved prompt', choices)
  if (picked && (await ask(`Delete “${picked.id}”?`, picked.detail, { Delete: 'danger' })))
    await on(machine).call('prompts.remove', { name: picked.id })
}

interface PromptMenuProps {
  /** Each keeps the user's prompts for its own projects. */
  machine: string
  prompts: SavedPrompt[]
  /** What the field holds. */
  text: string
  onInsert: (text: string) => void
}

export function PromptMenu({ machine, prompts, text, onInsert }: PromptMenuProps): ReactNode {
  const own = prompts.filter(({ source }) => source === 'user')
  function insert({ name, problem, text: saved }: SavedPrompt): void {
    if (problem)
      throw new SpinneyError(
        'invalid-input',
        `The prompt “${name}” cannot be used. ${problem}`,
        'Mend its file.',
      )
    onInsert(`${saved} `)
  }
  return (
    <Menu
      trigger={
        <IconButton icon={ScrollText} label="Saved prompts" className="absolute right-1.5 bottom-1.5" />
      }
      items={[
        ...prompts.map((prompt) => ({
          label: prompt.name,
          icon: prompt.problem ? CircleX : ScrollText,
          note: prompt.source === 'repository' ? 'Repository' : undefined,
          run: () => insert(prompt),
        })),
        { label: 'Save this text as a prompt…', icon: Save, run: () => save(machine, text) },
        own.length > 0 && { label: 'Delete a saved prompt…', icon: Trash2, run: () => remove(machine, own) },
      ]}
    />
  )
}
