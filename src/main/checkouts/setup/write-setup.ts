import { mkdir, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { applyEdits, modify } from 'jsonc-parser'
import { MAX_SETUP_BYTES } from '../../../shared/limits.ts'
import { isInside, newId, realPath } from '../../platform/system/index.ts'
import { parseDocument, type KeyPath } from './document.ts'
import { NATIVE_FILE, NativeFile } from './native-format.ts'
import { invalidSetup, readSetupText } from './setup-text.ts'
import { EMPTY_CONTENT, type SetupContent } from './setup.ts'
import { validate } from './validate.ts'

type Written = Record<string, unknown>

const isBlank = (value: unknown): boolean =>
  value === null || value === undefined || value === false || isDeepStrictEqual(value, [])
const isObject = (value: unknown): value is Written => typeof value === 'object' && value !== null

/** As a person would write it: no key that holds its default. */
function written(content: SetupContent): Written {
  const short = {
    ...content,
    include: content.include.map((include) => (include.link ? include : include.path)),
    run: content.run.map((app) =>
      Object.fromEntries(Object.entries(app).filter(([, value]) => !isBlank(value))),
    ),
  }
  const defaults = { ...EMPTY_CONTENT, cleanupScratch: content.dialect === null }
  return Object.fromEntries(
    Object.entries(short).filter(([key, value]) => !isDeepStrictEqual(value, Reflect.get(defaults, key))),
  )
}

/** Holds a draft to the same rules as a file. */
export function checkContent(content: SetupContent): SetupContent {
  const file = 'The setup'
  if (Buffer.byteLength(setupText(content)) > MAX_SETUP_BYTES)
    throw invalidSetup(file, null, 'it is larger than the limit of 1 MiB')
  const { value } = validate({ file, value: content, lineOf: () => null }, NativeFile)
  return { ...value, cleanupScratch: content.cleanupScratch }
}

export function setupText(content: SetupContent): string {
  return `${JSON.stringify(written(content), null, 2)}\n`
}

/** Edits only the values that differ, so the comments around the others stay. */
function edited(text: string, path: KeyPath, before: unknown, after: unknown): string {
  if (isDeepStrictEqual(before, after)) return text
  // jsonc-parser breaks a list written on one line when it removes the last item.
  const shrinks = Array.isArray(before) && Array.isArray(after) && after.length < before.length
  if (!isObject(before) || !isObject(after) || Array.isArray(before) !== Array.isArray(after) || shrinks)
    return applyEdits(
      text,
      modify(text, path, after, { formattingOptions: { insertSpaces: true, tabSize: 2 } }),
    )
  const removed = Object.keys(before).filter((key) => !(key in after))
  return [...Object.keys(after), ...removed].reduce(
    (result, key) =>
      edited(result, [...path, Array.isArray(after) ? Number(key) : key], before[key], after[key]),
    text,
  )
}

function textOver(old: string, content: SetupContent): string {
  const before = parseDocument(NATIVE_FILE, old).value
  if (!isObject(before) || Array.isArray(before)) return setupText(content)
  const foreign = Object.entries(before).filter(([key]) => !(key in EMPTY_CONTENT))
  const after = { ...Object.fromEntries(foreign), ...written(content) }
  const plain = (value: unknown): unknown => JSON.parse(JSON.stringify(value))
  try {
    const text = edited(old, [], plain(before), after)
    if (isDeepStrictEqual(plain(parseDocument(NATIVE_FILE, text).value), after)) return text
  } catch {
    // Its comments matter less than a correct file.
  }
  return `${JSON.stringify(after, null, 2)}\n`
}

export async function writeSetupFile(root: string, content: SetupContent): Promise<void> {
  const path = realPath(join(root, NATIVE_FILE))
  if (!isInside(realPath(root), path))
    throw invalidSetup(NATIVE_FILE, null, 'it is a link out of the repository')
  const text = textOver((await readSetupText(root, NATIVE_FILE)) ?? '', content)
  const draft = `${path}.${newId()}`
  await mkdir(dirname(path), { recursive: true })
  try {
    await writeFile(draft, text)
    await rename(draft, path)
  } finally {
    await rm(draft, { force: true })
  }
}
