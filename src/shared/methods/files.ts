import { z } from 'zod'
import { MAX_TEXT_FILE_BYTES } from '../limits.ts'
import { Done, InWorktree, Word, type Methods } from '../method.ts'

export const FileStatus = z.enum(['added', 'modified', 'deleted', 'renamed', 'untracked', 'conflicted'])
export type FileStatus = z.infer<typeof FileStatus>

export const FileContent = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('text'), text: z.string() }),
  z.object({ kind: z.literal('image'), dataUrl: z.string(), bytes: z.number() }),
  z.object({ kind: z.enum(['binary', 'too-large']), bytes: z.number() }),
])
export type FileContent = z.infer<typeof FileContent>

const FileEntry = z.object({
  name: z.string(),
  path: z.string(),
  isFolder: z.boolean(),
  ignored: z.boolean(),
  /** A folder is `modified` when anything in it has a status. */
  status: FileStatus.nullable(),
})
export type FileEntry = z.infer<typeof FileEntry>

/** Paths are relative to the checkout, with forward slashes; the empty path is the checkout itself. */
export const AtPath = InWorktree.extend({ path: Word })

export const fileMethods = {
  'files.list': {
    description: "One folder's entries, folders first.",
    input: AtPath,
    output: z.array(FileEntry),
  },
  'files.search': {
    description: 'The paths that best match a fuzzy name.',
    input: InWorktree.extend({ query: Word }),
    output: z.array(z.string()),
  },
  'files.read': {
    description: "A file's content, and a version that changes with it.",
    input: AtPath,
    output: z.object({ content: FileContent, version: z.string() }),
  },
  'files.write': {
    description: 'Saves a file. Fails with `file-changed` unless it still has `version`; null overwrites.',
    input: AtPath.extend({ text: z.string().max(MAX_TEXT_FILE_BYTES), version: z.string().nullable() }),
    output: z.object({ version: z.string() }),
  },
  'files.openInEditor': {
    description: "Opens a file or folder in the user's editor.",
    input: AtPath,
    output: Done,
  },
} satisfies Methods
