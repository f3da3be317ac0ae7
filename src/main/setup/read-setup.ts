import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { z } from 'zod'
import { parseDocument } from './document.ts'
import { climbsOut, patternsOf } from './fields.ts'
import { readNamedScripts } from './named-scripts.ts'
import { NATIVE_FILE, NativeFile } from './native-format.ts'
import { OTHER_FORMATS, type Format } from './other-formats.ts'
import { invalidSetup, readSetupText } from './setup-text.ts'
import { EMPTY_CONTENT, type Setup, type SetupContent } from './setup.ts'
import { validate } from './validate.ts'

export interface SetupSource {
  source: string | null
  content: SetupContent
  warnings: string[]
}

const INCLUDE_FILE = '.worktreeinclude'
const FORMATS: Format[] = [{ file: NATIVE_FILE, schema: () => NativeFile }, ...OTHER_FORMATS]

function parse(file: string, text: string, schema: z.ZodType<Partial<SetupContent>>): SetupSource {
  const { value, warnings } = validate(parseDocument(file, text), schema)
  const { $schema, ...content } = { $schema: '', ...EMPTY_CONTENT, ...value }
  if (isDeepStrictEqual({ ...content, dialect: null, separateShells: false }, EMPTY_CONTENT))
    warnings.push(`${file}: Spinney found nothing to act on in it.`)
  return { source: file, content, warnings }
}

/** This machine's copy if there is one, else the first setup file that the main checkout has. */
export async function findSetup(root: string, localText?: string): Promise<SetupSource> {
  if (localText !== undefined) return { ...parse('local', localText, NativeFile), warnings: [] }
  const exists = (file: string): boolean => existsSync(join(root, file))
  for (const { file, schema, alsoBy } of FORMATS) {
    const text = await readSetupText(root, file)
    if (text !== null) return parse(file, text, schema(exists))
    const script = alsoBy?.find(exists)
    if (script) return parse(script, '{}', schema(exists))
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
  { source, content, warnings }: SetupSource,
): Promise<Setup> {
  const worktreeInclude = await readIncludeFile(root)
  const emptyInclude = worktreeInclude?.length === 0 ? [`${INCLUDE_FILE}: it holds no pattern.`] : []
  return {
    ...content,
    source: source ?? (worktreeInclude && INCLUDE_FILE),
    warnings: [...warnings, ...emptyInclude],
    worktreeDir: content.worktreeDir && resolve(root, content.worktreeDir.replace(/^~(?=\/|$)/, homedir)),
    worktreeInclude: worktreeInclude ?? [],
    scripts: await readNamedScripts(root, content),
  }
}
