// Finds tests, and the marks that switch them off, by how the common frameworks spell them.
import type { ChangedText } from '../../platform/git/index.ts'
import { addedLines, linesIn } from './lines.ts'

/** Each matches the start of a line. The last group that matched is the name. */
const DECLARATIONS = [
  /^(?:await |void )?(?:Deno\.|t\.)?[xf]?(?:it|test|specify|scenario|testWidgets)(?:\.(?!describe|step|use|before|after)\w+)*\s*\(?\s*(['"`])(.*?)\1/,
  /^(?:await |void )?[xf]?(?:it|test)(?:\.\w+)*\.(?:each|for)\b(.*)/,
  /^(?:async )?def (test\w*)/,
  /^func (?:\(.*?\) )?((?:Test|Fuzz|test)\w*)\(/,
  /^t\.Run\("(.*?)"/,
  /^(?:public )?function (test\w+)/,
  /^(?:TEST(?:_F|_P|_CASE)?\(|@test |Scenario(?: Outline)?:)(.*)/,
]
/** The name is on the next line that is no such mark. */
const MARK =
  /^(@(Parameterized)?Test\b|\[(Fact|Theory|Test|TestMethod)\b|#\[(\w+::)?(rs)?test\b|(await |void )?[xf]?(it|test)(\.(only|skip|concurrent))?\($)/
const ANNOTATION = /^(@|#?\[)/
const COMMENT = /^(\/\/|#(?!\[)|--)/

const SKIPS = [
  /\b(it|test|describe|suite|context|specify|this|t|ctx)(\.\w+)*\.(skip|only|todo|fixme|failing|fails?|skipIf|runIf|ignore)\b(?! ?[=:,])/,
  /^(x(it|test|describe|context|specify|scenario)|f(it|describe))\b\s*[('"]/,
  /^(await |void )?(Deno\.|t\.)?(it|test|describe|suite)\([^{>]*\{[^}]*\b(skip|todo|only|ignore):\s*(?!false)\S/,
  /^\{ ?(skip|todo|only): (true|['"`]).*\},$/,
  /\bpytest\.(mark\.)?(skip|xfail)|^@(unittest\.)?(skip|expectedFailure)|\.skipTest\(|\bSkipTest\b/,
  /\b[tb]\.Skip(f|Now)?\(|^\/\/go:build ignore|^#\[ignore\b/,
  /^@(Disabled|Ignore)\b|^\[Ignore\b|^\[(Fact|Theory)\(.*\bSkip\s*=|markTest(Skipped|Incomplete)|\bXCTSkip|\bGTEST_SKIP|^TEST\w*\(.*\bDISABLED_/,
  /^(skip|pending)($|\s*\(?\s*['"]| (if|unless) )|^@(module)?tag :skip|^@(skip|wip)$/,
]

interface TestCase {
  name: string
  /** Its lines up to the next test, without its name. */
  body: string
}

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
  for (const line of linesIn(withoutBlockComments(text))) {
    if (!line || COMMENT.test(line)) continue
    const name = declaredName(line, isMarked)
    isMarked = MARK.test(line) || (isMarked && ANNOTATION.test(line))
    const last = tests.at(-1)
    if (name !== undefined) tests.push({ name, body: line.replace(name, '') })
    else if (last && !isMarked) last.body += line
  }
  return tests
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
  // What follows a test, such as the end of its group, may differ.
  const isRenamed = (old: TestCase, { body }: TestCase): boolean =>
    body.startsWith(old.body) || old.body.startsWith(body)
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
