// What a reviewer should know of a diff. Nothing here runs the branch's code, or takes its word.
import type { Flag, FlagKind } from '../../../shared/methods/evidence.ts'
import { firstLine, listSome } from '../../../shared/text.ts'
import type { Setup } from '../../checkouts/setup/index.ts'
import { isLockfile } from '../../checkouts/smart-copy/index.ts'
import { changedTexts, type ChangedText, type Git } from '../../platform/git/index.ts'
import { changesDependencies, configuresChecks } from './configuration.ts'
import { isCode, isMigration, isRenamedAway, namesDependencies, testFilter } from './file-kinds.ts'
import { secretIn } from './secrets.ts'
import { removedTests, skipsTests, testsIn, testsMore } from './test-cases.ts'

export interface DiffFindings {
  flags: Flag[]
  unread: string[]
  /** Every path, old or new, at which a test file differs. */
  testPaths: string[]
  /** The test files that test something new, and those of the base that were changed or deleted. */
  newTests: string[]
  changedOldTests: string[]
  /** Something other than a test has changed. */
  changesCode: boolean
}

type IsTest = (path: string) => boolean

const pathsOf = (files: ChangedText[]): string[] => files.map(({ path }) => path)
/** Rust keeps its unit tests beside the code. */
const holdsOwnTests = (path: string): boolean => path.endsWith('.rs')

function flag(kind: FlagKind, files: string[], describe: (names: string) => string): Flag[] {
  return files.length > 0 ? [{ kind, files, detail: describe(listSome(files, 3)) }] : []
}

/** A test file that is renamed out of the conventions no longer runs, so its tests are gone too. */
function testsRemoved(files: ChangedText[], isTest: IsTest): Flag[] {
  const holdsTests = (path: string): boolean => isTest(path) || holdsOwnTests(path)
  const sides = files.map(({ path, oldPath, before, after }) => ({
    path: oldPath,
    before: holdsTests(oldPath) ? before : null,
    after: holdsTests(path) && !isRenamedAway(oldPath, path) ? after : null,
  }))
  const removed = removedTests(sides)
  // Where no test can be made out in a file, as in a plain script, the file is the test.
  const wholeFiles = sides
    .filter(({ path, before, after }) => isTest(path) && before !== null && after === null)
    .filter(({ path, before }) => testsIn(before).length === 0 && (isCode(path) || !/\.\w+$/.test(path)))
    .map(({ path }) => path)
  const names = [...[...removed.values()].flat().map((name) => `“${firstLine(name, 80)}”`), ...wholeFiles]
  return flag('tests-removed', [...removed.keys(), ...wholeFiles], () => `Gone: ${listSome(names, 3)}.`)
}

function possibleSecrets(files: ChangedText[]): Flag[] {
  const found = files.flatMap((file) => {
    const what = secretIn(file)
    return what ? [{ path: file.path, what }] : []
  })
  const described = listSome(
    found.map(({ what }) => what),
    3,
  )
  return flag(
    'possible-secret',
    found.map(({ path }) => path),
    () => `It adds what looks like ${described}.`,
  )
}

export function findingsIn(files: ChangedText[], setup: Setup): DiffFindings {
  const isTest = testFilter(setup.tests)
  const tests = files.filter(({ path, oldPath }) => isTest(path) || isTest(oldPath))
  const others = files.filter((file) => !tests.includes(file))
  const configuration = files.filter((file) => configuresChecks(file, setup, isTest))
  const newTests = tests.filter((file) => isTest(file.path) && testsMore(file))
  const hasOwnTests = ({ path, after, before }: ChangedText): boolean =>
    holdsOwnTests(path) && JSON.stringify(testsIn(after)) !== JSON.stringify(testsIn(before))
  const isTested = newTests.length > 0 || others.some(hasOwnTests)
  const code = others.filter(
    (file) =>
      isCode(file.path) &&
      file.after !== null &&
      (file.after !== file.before || file.unread) &&
      !configuration.includes(file) &&
      !namesDependencies(file.path) &&
      !isMigration(file.path),
  )
  const skipping = files.filter((file) => (isTest(file.path) || holdsOwnTests(file.path)) && skipsTests(file))
  return {
    flags: [
      ...possibleSecrets(files),
      ...testsRemoved(files, isTest),
      ...flag('tests-skipped', pathsOf(skipping), (names) => `Tests are switched off in ${names}.`),
      ...flag('checks-changed', pathsOf(configuration), (names) => `What the checks do depends on ${names}.`),
      ...flag(
        'migration',
        pathsOf(others).filter(isMigration),
        (names) => `It changes the database: ${names}.`,
      ),
      ...flag('dependencies-changed', pathsOf(files.filter(changesDependencies)), (names) => `In ${names}.`),
      ...flag(
        'no-tests',
        isTested ? [] : pathsOf(code),
        (names) => `No test comes with the change to ${names}.`,
      ),
    ],
    unread: pathsOf(files.filter(({ unread }) => unread)),
    testPaths: [...new Set(tests.flatMap(({ path, oldPath }) => [path, oldPath]))].filter(isTest),
    newTests: pathsOf(newTests),
    changedOldTests: tests
      .filter(({ oldPath, before }) => isTest(oldPath) && before !== null)
      .map(({ oldPath }) => oldPath),
    changesCode: others.length > 0,
  }
}

export async function examineDiff(
  git: Git,
  checkout: string,
  trees: [from: string, to: string],
  setup: Setup,
): Promise<DiffFindings> {
  return findingsIn(await changedTexts(git, checkout, trees, (path) => !isLockfile(path)), setup)
}
