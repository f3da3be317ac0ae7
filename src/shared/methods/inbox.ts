import { z } from 'zod'
import { Done, Id, Nothing, Word, type Methods } from '../method.ts'

const InboxItem = z.object({
  id: Id,
  /** Which feature asks; `finished`, `failed`, `resuming` and `news` are news rather than questions. */
  kind: z.string(),
  title: z.string(),
  /** All that is to be approved: the exact command, say. */
  detail: z.string(),
  /** How to show the detail. `text` and `diff` are shown as they are, in a fixed-width font. */
  format: z.enum(['text', 'diff', 'markdown']),
  /** A sentence that helps to decide. */
  note: z.string(),
  /** The first is the one that goes ahead. None: it can only be answered in the agent's terminal. */
  choices: z.array(z.object({ id: z.string(), label: z.string() })),
  /** Any text is an answer too. */
  freeText: z.boolean(),
  /** Several answers may be given at once. */
  multiple: z.boolean(),
  projectId: Id,
  worktreeId: Id,
  agentId: Id.nullable(),
  /** Set for what a group asks. */
  groupId: Id.optional(),
  /** Set for what a group asks about one of its lanes. */
  laneId: z.string().optional(),
  /** Who asks, and where, for display. */
  agent: z.string().nullable(),
  worktree: z.string(),
  createdAt: z.number(),
})
export type InboxItem = z.infer<typeof InboxItem>

export const inboxMethods = {
  'inbox.list': {
    description: 'All that waits for the user, oldest first.',
    input: Nothing,
    output: z.array(InboxItem),
  },
  'inbox.answer': {
    description: "Answers an item with one of its choices' ids.",
    input: z.object({
      id: Id,
      choice: Word,
      more: z.array(Word).max(100).default([]).describe('Further answers, where the item takes several.'),
    }),
    output: Done,
  },
} satisfies Methods
