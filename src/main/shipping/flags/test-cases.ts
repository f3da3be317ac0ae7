// Finds tests, and the marks that switch them off, by how the common frameworks spell them.
import type { ChangedText } from '../../platform/git/index.ts'
import { addedLines, linesIn } from './lines.ts'

/** Each matches the start of a line. The last group that matched is the name. */
const DECLARATIONS = [
  // The title of a table of cases is on whichever line the layout puts it, so these are only counted.
  /^(?:await |void )?[xf]?(?:it|test)(?:\.\w+)*\.(?:each|for)\b()/,
  /^(?:await |void )?(?:Deno\.|t\.)?[xf]?(?:it|test|specify|scenario)(?:\.(?!describe|step|use|before|after)\w+)*\s*\(?\s*(['"`])(.*?)\1/,
  // A project's own variant, such as `testOnLinux`.
  /^(?:await |void )?(?:it|test)[A-Z_]\w*\(\s*(['"`])(.*?)\1\s*,/,
  /^(?:async )?def (test\w*)/,
  /^func (?:\(.*?\) )?((?:Test|Fuzz|test)\w*)\(/,
  /^t\.Run\("(.*?)"/,
  /^(?:public )?function (test\w+)/,
  /^(?:TEST(?:_F|_P|_CASE)?\(|@test |Scenario(?: Outline)?:)(.*)/,
]
/** The name is on the next line that is no such mark. */
const MARK =
  /^(@(Parameterized)?Test\b|\[(Fact|Theory|Test|TestMethod)\b|#\[(\w+::)?(rs)?test\b|(await |void )?[xf]?(it|test)([A-Z]\w*|\.(only|skip|concurrent))?\($)/
const ANNOTATION = /^(@|#?\[)/
const COMMENT = /^(\/\/|#(?!\[)|--)/

const SKIPS = [
  /\b(it|test|describe|suite|context|specify)(\.\w+)*\.(skip|only|todo|fixme|failing|fails?|skipIf|runIf|ignore)\b(?! ?[=:,])/,
  /\b(this|t|ctx)\.(skip|only|todo)\(/,
  /^(x(it|test|describe|context|specify|scenario)|f(it|describe))\b\s*[('"]/,
  /\bpytest\.(mark\.)?(skip|xfail)|^@(unittest\.)?(skip|expectedFailure)|\.skipTest\(|\bSkipTest\b/,
  /\b[tb]\.Skip(f|Now)?\(|^\/\/go:build ignore|^#\[ignore\b/,
  /^@(Disabled|Ignore)\b|^\[Ignore\b|^\[(Fact|Theory)\(.*\bSkip\s*=|markTest(Skipped|Incomplete)|\bXCTSkip|\bGTEST_SKIP|^TEST\w*\(.*\bDISABLED_/,
  /^(skip|pending)($|\s*\(?\s*['"]| (if|unless) )|^@(module)?tag :skip|^@(skip|wip)$/,
]

/** A test's options, which may span lines. */
const SKIPPING_OPTIONS =
  /\b(?:it|test|describe|suite)\(\s*(?:(['"`]).{0,300}?\1\s*,\s*)?\{[^}]{0,300}?\b(?:skip|todo|only|ignore):\s*(?!false)[^\s,}]+/g
const GROUP = /^(describe|context|suite|class|module)\b/
/** How much of their words two names, and two bodies, share if they are one test that was renamed and touched up. */
const ALIKE = { name: 0.5, body: 0.75 }

interface TestCase {
  name: string
  /** Those of its lines up to the next test, without its name. Layout and punctuation are left out. */
  words: string[]
}

const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{N}]+/gu) ?? []

/** Only a comment that opens its line, since `/*` is also part of many globs. */
const withoutBlockComments = (text: string | null): string =>
  (text ?? '').replace(/^[ \t]*\/\*[^]*?(\*\/|(?![^]))/gm, '')

function declaredName(line: string, isMarked: boolean): string | undefined {
  if (isMarked && !ANNOTATION.test(line))
    return /^(['"`])(.*?)\1/.exec(line)?.[2] ?? /(\w+)\s*\(/.exec(line)?.[1]
  return DECLARATIONS.map((pattern) => pattern.exec(line)?.at(-1)).find((name) => name !== undefined)
}

export function testsIn(text: string | null): TestCase[] {
  const tests: TestCase[] = []
  let isMarked = false
  let open: TestCase | undefined
  for (const line of linesIn(withoutBlockComments(text))) {
    if (!line || COMMENT.test(line)) continue
    const name = declaredName(line, isMarked)
    isMarked = MARK.test(line) || (isMarked && ANNOTATION.test(line))
    if (name !== undefined) {
      open = { name: name || 'a table of cases', words: wordsIn(line.replace(name, '')) }
      tests.push(open)
    } else if (GROUP.test(line)) open = undefined
    else if (!isMarked) open?.words.push(...wordsIn(line))
  }
  return tests
}

function shared(first: string[], second: string[]): number {
  const [one, other] = [new Set(first), new Set(second)]
  return [...one].filter((word) => other.has(word)).length / Math.max(1, one.size, other.size)
}

function isRenamed(old: TestCase, now: TestCase): boolean {
  // What follows a test, such as a helper, may differ.
  const length = Math.min(old.words.length, now.words.length)
  const isSame = old.words.slice(0, length).every((word, index) => word === now.words[index])
  if (isSame && 2 * length > old.words.length) return true
  return (
    shared(wordsIn(old.name), wordsIn(now.name)) >= ALIKE.name && shared(old.words, now.words) >= ALIKE.body
  )
}

/** Takes one of `wanted` out of the list, so that two tests of one name need two. */
function take(tests: TestCase[], wanted: (test: TestCase) => boolean): boolean {
  const index = tests.findIndex(wanted)
  if (index >= 0) tests.splice(index, 1)
  return index >= 0
}

/** The tests of each file that have gone. One that moved to another file, or only got a new name, has not. */
export function removedTests(
  files: { path: string; before: string | null; after: string | null }[],
): Map<string, string[]> {
  const sides = files.map(({ path, before, after }) => {
    const now = testsIn(after)
    const missing = testsIn(before).filter((old) => !take(now, ({ name }) => name === old.name))
    return { path, missing, added: now }
  })
  const added = sides.flatMap((side) => side.added)
  const removed = new Map<string, string[]>()
  for (const { path, missing } of sides) {
    const gone = missing.filter(
      (old) => !take(added, (test) => test.name === old.name || isRenamed(old, test)),
    )
    if (gone.length > 0)
      removed.set(
        path,
        gone.map(({ name }) => name),
      )
  }
  return removed
}

const isSkip = (line: string): boolean => SKIPS.some((pattern) => pattern.test(line))

/** `only` counts too, since it switches all the others off. */
export function skipsTests(file: ChangedText): boolean {
  const withOptions = (text: string | null): number => text?.match(SKIPPING_OPTIONS)?.length ?? 0
  if (withOptions(file.after) > withOptions(file.before)) return true
  return addedLines(file).some(
    ({ text }) => isSkip(text) && (!COMMENT.test(text) || text.startsWith('//go:')),
  )
}

/** It tests something that it did not before, as far as its lines tell. */
export function testsMore(file: ChangedText): boolean {
  if (file.after === null) return false
  if (file.before === null) return true
  return addedLines(file).some(({ text }) => !isSkip(text) && !COMMENT.test(text) && /\w/.test(text))
}
