import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { z } from 'zod'
import { parseDocument, type SetupDocument } from './document.ts'
import { climbsOut, patternsOf } from './fields.ts'
import { readNamedScripts } from './named-scripts.ts'
import { NATIVE_FILE, NativeFile } from './native-format.ts'
import { OTHER_FORMATS, type Format } from './other-formats.ts'
import { invalidSetup, readSetupText } from './setup-text.ts'
import { EMPTY_CONTENT, type Setup, type SetupContent, type Translated } from './setup.ts'
import { validate } from './validate.ts'

export interface SetupSource {
  source: string | null
  content: SetupContent
  warnings: string[]
  hides?: string | null
}

const INCLUDE_FILE = '.worktreeinclude'
const FORMATS: Format[] = [{ file: NATIVE_FILE, schema: () => NativeFile }, ...OTHER_FORMATS]

function parse(document: SetupDocument, schema: z.ZodType<Translated>): SetupSource {
  const { file } = document
  const { value, warnings } = validate(document, schema)
  const { $schema, warnings: leftOut = [], ...content } = { $schema: '', ...EMPTY_CONTENT, ...value }
  const says = { ...content, dialect: null, separateShells: false, cleanupScratch: true }
  if (isDeepStrictEqual(says, EMPTY_CONTENT)) warnings.push(`${file}: Spinney found nothing to act on in it.`)
  // Another tool's teardown was written for deleting a workspace, and some wipe a shared database.
  const isOwn = (file === NATIVE_FILE || file === 'local') && content.dialect === null
  return {
    source: file,
    content: { ...content, cleanupScratch: value.cleanupScratch ?? isOwn },
    warnings: [...warnings, ...leftOut.map((warning) => `${file}: ${warning}`)],
  }
}

const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

function overlaid(under: unknown, over: unknown): unknown {
  if (!isTable(under) || !isTable(over)) return over
  const changed = Object.entries(over).map(([key, value]) => [key, overlaid(under[key], value)])
  return { ...under, ...Object.fromEntries(changed) }
}

async function readFormat(
  root: string,
  { file, schema, alsoBy, personal }: Format,
): Promise<SetupSource | null> {
  const exists = (name: string): boolean => existsSync(join(root, name))
  const documents: SetupDocument[] = []
  for (const name of personal ? [file, personal] : [file]) {
    const text = await readSetupText(root, name)
    if (text !== null) documents.push(parseDocument(name, text))
  }
  const script = alsoBy?.find(exists)
  const [first = script ? parseDocument(script, '{}') : undefined, second] = documents
  if (!first) return null
  if (!second) return parse(first, schema(exists))
  // Each by itself first, so that a fault names its own file and line.
  const warnings = documents.flatMap((document) => validate(document, schema(exists)).warnings)
  return { ...parse({ ...first, value: overlaid(first.value, second.value) }, schema(exists)), warnings }
}

/** This machine's copy if there is one, else the first setup file that the main checkout has. */
export async function findSetup(root: string, localText?: string): Promise<SetupSource> {
  if (localText !== undefined) {
    const files = FORMATS.flatMap(({ file, alsoBy = [], personal = [] }) => [file, alsoBy, personal].flat())
    const hides = files.find((file) => existsSync(join(root, file)))
    const warnings = hides
      ? [`The setup saved on this machine is used, and hides the repository’s ${hides}.`]
      : []
    return { ...parse(parseDocument('local', localText), NativeFile), warnings, hides }
  }
  for (const format of FORMATS) {
    const found = await readFormat(root, format)
    if (found) return found
  }
  return { source: null, content: EMPTY_CONTENT, warnings: [] }
}

async function readIncludeFile(root: string): Promise<string[] | null> {
  const text = await readSetupText(root, INCLUDE_FILE)
  if (text === null) return null
  const outside = text.split('\n').findIndex((line) => patternsOf(line).some(climbsOut))
  if (outside >= 0) throw invalidSetup(INCLUDE_FILE, outside + 1, 'this pattern leaves the repository')
  return patternsOf(text)
}

/** Adds what lies in other files: `.worktreeinclude`, and the scripts that steps name. */
export async function completeSetup(
  root: string,
  { source, content, warnings, hides = null }: SetupSource,
): Promise<Setup> {
  const worktreeInclude = await readIncludeFile(root)
  const emptyInclude = worktreeInclude?.length === 0 ? [`${INCLUDE_FILE}: it holds no pattern.`] : []
  return {
    ...content,
    source: source ?? (worktreeInclude && INCLUDE_FILE),
    hides,
    warnings: [...warnings, ...emptyInclude],
    worktreeDir: content.worktreeDir && resolve(root, content.worktreeDir.replace(/^~(?=\/|$)/, homedir)),
    worktreeInclude: worktreeInclude ?? [],
    scripts: await readNamedScripts(root, content),
  }
}
