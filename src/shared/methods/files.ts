import { z } from 'zod'
import { MAX_TEXT_FILE_BYTES, MAX_WATCHED_PATHS } from '../limits.ts'
import { Done, Id, InWorktree, Word, type Methods } from '../method.ts'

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

/** Not a name: what a file is recognised by once it has been renamed. */
const FileIdentity = z.object({
  /** Null on a file system that cannot tell a file from a later one in its place. */
  inode: Word.nullable(),
  /** The checkout's HEAD when the file was seen. */
  commit: z
    .string()
    .regex(/^[0-9a-f]{40,64}$/)
    .nullable(),
})
export type FileIdentity = z.infer<typeof FileIdentity>

const SavedFile = z.object({ version: z.string(), identity: FileIdentity })
export type SavedFile = z.infer<typeof SavedFile>

const TextHit = z.object({ path: z.string(), line: z.number(), excerpt: z.string() })
export type TextHit = z.infer<typeof TextHit>

const DeletedFile = z.object({ id: Id, path: z.string(), isFolder: z.boolean(), deletedAt: z.number() })
export type DeletedFile = z.infer<typeof DeletedFile>

const FileText = z.string().max(MAX_TEXT_FILE_BYTES)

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
    output: SavedFile.extend({
      content: FileContent,
      /** The path is a link to the main checkout's file of the same path. */
      linkedToMain: z.boolean(),
    }),
  },
  'files.write': {
    description: 'Saves a file. Fails with `file-changed` unless it still has `version`; null overwrites.',
    input: AtPath.extend({ text: FileText, version: z.string().nullable() }),
    output: SavedFile,
  },
  'files.create': {
    description: 'Makes a file, and the folders above it. Fails with `file-exists` rather than replace one.',
    input: AtPath.extend({ text: FileText.default('') }),
    output: SavedFile,
  },
  'files.createFolder': {
    description: 'Makes a folder, and those above it. Fails with `file-exists` if the name is taken.',
    input: AtPath,
    output: Done,
  },
  'files.rename': {
    description: 'Moves a file or folder within its checkout. Fails with `file-exists` if `to` is taken.',
    input: AtPath.extend({ to: Word }),
    output: Done,
  },
  'files.delete': {
    description: 'Moves a file or folder into the data folder, where it is kept for 30 days.',
    input: AtPath,
    output: DeletedFile,
  },
  'files.deleted': {
    description: 'What `files.delete` has kept of a checkout, newest first.',
    input: InWorktree,
    output: z.array(DeletedFile),
  },
  'files.restore': {
    description: 'Puts a deleted file or folder at `path`. Fails with `file-exists` if that is taken.',
    input: AtPath.extend({ id: Id }),
    output: Done,
  },
  'files.trace': {
    description: 'The path that a file has now: the same, another after a rename, or null if it is gone.',
    input: AtPath.extend({ identity: FileIdentity }),
    output: z.string().nullable(),
  },
  'files.watch': {
    description:
      'Until it is cancelled, announces changes to these files and to what these folders list, ignored or not.',
    input: InWorktree.extend({ paths: z.array(Word).max(MAX_WATCHED_PATHS) }),
    output: Done,
    subscription: true,
  },
  'files.searchText': {
    description: 'The first lines that hold a text, in any case unless the text has a capital.',
    input: InWorktree.extend({ text: Word.regex(/^[^\n]+$/, 'must be one line') }),
    output: z.object({ hits: z.array(TextHit), more: z.boolean() }),
  },
  'files.locate': {
    description: 'Where a file or folder of a checkout really is.',
    input: AtPath,
    output: z.object({ path: z.string(), isFolder: z.boolean() }),
  },
  'files.openInEditor': {
    description: "Opens a file or folder in the user's editor.",
    input: AtPath,
    output: Done,
  },
} satisfies Methods
