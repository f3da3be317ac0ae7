// What a sequence is made of. `at` picks among the worktrees that exist by then.
import * as fc from 'fast-check'

/** Paths are written as Latin-1, so one of them is not UTF-8. */
const FILES = [
  ...['a.txt', 'src/b.txt', 'new.txt', 'config.json', 'docs', 'docs/guide.md'],
  ...['.env', 'made.local', 'out/results.csv', 'data/target/x.csv', 'vendor/patch.c', 'docs/notes.local'],
  ...['r\xe9sum\xe9.txt', 'caf\xe9.local', '-n "odd"\nname.txt'],
  ...['lib/inner.txt', 'lib/scratch.local', 'hidden.txt', 'report.nb'],
]

const at = fc.nat(2)
const file = fc.constantFrom(...FILES)
const kind = <Name extends string>(name: Name) => fc.constant(name)

/** It strikes just before or just after the step's nth call of Git. */
const fault = (mostCalls: number) =>
  fc.option(
    fc.record({
      what: fc.constantFrom('kill', 'full'),
      when: fc.constantFrom('before', 'after'),
      nth: fc.integer({ min: 1, max: mostCalls }),
      bytesLeft: fc.constantFrom(0, 0, 4096, 16_384, 65_536),
    }),
    { freq: 2, nil: undefined },
  )
export type Fault = NonNullable<ReturnType<typeof fault> extends fc.Arbitrary<infer Value> ? Value : never>

const USER_ACTS = [
  ...['commit', 'commit', 'commit', 'stage-only', 'empty-folder', 'draft', 'lone-commit'],
  ...['commit-in-submodule', 'stop-tracking', 'graft', 'gc', 'gc', 'break-checks'],
] as const
export type UserAct = (typeof USER_ACTS)[number]

const weighted = <Value>(weight: number, arbitrary: fc.Arbitrary<Value>) => ({ weight, arbitrary })

const files = fc.array(file, { minLength: 1, maxLength: 3 })
const edit = fc.record({ do: kind('edit'), at, files })
const editMain = fc.record({ do: kind('edit-main'), file, commit: fc.constantFrom(true, true, true, false) })
const acting = (...acts: UserAct[]) => fc.record({ do: kind('user'), at, act: fc.constantFrom(...acts) })
const create = fc.record({ do: kind('create'), fault: fault(24) })
const commit = fc.record({ do: kind('commit'), at, fault: fault(5) })
const update = fc.record({ do: kind('update'), at, rebase: fc.boolean(), fault: fault(30) })
const resume = fc.record({ do: kind('resume'), at, abort: fc.boolean(), fault: fault(6) })
const discard = fc.record({ do: kind('discard'), at, which: fc.nat(5), fault: fault(18) })
const undo = fc.record({ do: kind('undo'), at, fault: fault(10) })
const land = fc.record({ do: kind('land'), at, squash: fc.boolean(), fault: fault(70) })
const remove = fc.record({
  do: kind('remove'),
  at,
  force: fc.constantFrom(true, true, false),
  fault: fault(48),
})
const restore = fc.record({ do: kind('restore'), at, fault: fault(14) })
const join = fc.record({ do: kind('join'), at, fault: fault(30) })
const landTogether = fc.record({ do: kind('land'), at, squash: fc.boolean(), fault: fault(260) })
const removeTogether = fc.record({ do: kind('remove'), at, force: fc.constant(true), fault: fault(110) })
const emptyTrash = fc.record({ do: kind('empty-trash'), at })

const step = fc.oneof(
  edit,
  editMain,
  acting(...USER_ACTS),
  create,
  commit,
  update,
  resume,
  discard,
  undo,
  land,
  remove,
  restore,
  emptyTrash,
  join,
)
export type Step =
  | (typeof step extends fc.Arbitrary<infer Value> ? Value : never)
  | { do: 'edit-everywhere'; at: number; files: string[] }

const anyEdit = fc.oneof(edit, edit, acting(...USER_ACTS))

/** Steps on one worktree that give each other something to do. Single steps at random would mostly be refused. */
function episode(...parts: fc.Arbitrary<Step>[]): fc.Arbitrary<Step[]> {
  return fc
    .tuple(at, fc.tuple(...parts))
    .map(([at, steps]) => steps.map((each) => ('at' in each ? { ...each, at } : each)))
}

const conflict = fc
  .constantFrom('a.txt', 'src/b.txt')
  .chain((file) =>
    episode(
      fc.constant({ do: 'edit', at: 0, files: [file] }),
      fc.constant({ do: 'edit-main', file, commit: true }),
      update,
      anyEdit,
      resume,
    ),
  )

const episodes = fc.oneof(
  weighted(6, episode(step)),
  weighted(4, episode(anyEdit)),
  weighted(3, episode(edit, acting('commit', 'stop-tracking'), editMain, update)),
  weighted(1, conflict),
  weighted(2, episode(edit, discard, anyEdit, undo)),
  weighted(2, episode(edit, acting('commit', 'commit', 'break-checks'), land)),
  weighted(3, episode(edit, anyEdit, remove, acting('gc'), restore)),
  weighted(1, episode(edit, acting('commit'), acting('graft', 'gc'), remove, emptyTrash)),
)

/** For a task in two repositories. `everywhere` edits each of its worktrees. */
const everywhere = fc.record({ do: kind('edit-everywhere'), at, files })
const episodesTogether = fc.oneof(
  weighted(4, episode(everywhere, landTogether)),
  weighted(2, episode(everywhere, landTogether, editMain)),
  weighted(3, episode(everywhere, anyEdit, removeTogether, acting('gc'), restore)),
  weighted(2, episode(create, anyEdit, join)),
  weighted(4, episodes),
)

const sometimes = fc.constantFrom(false, false, true)

function sequenceOf(parts: fc.Arbitrary<Step[]>, hasPartner: boolean) {
  return fc.noBias(
    fc.record({
      hasSubmodule: sometimes,
      hasSetup: sometimes,
      /** The worktrees are on another disk than the trash. */
      elsewhere: sometimes,
      /** There is a second repository, and every other task has both. */
      hasPartner: fc.constant(hasPartner),
      creation: fault(hasPartner ? 70 : 40),
      steps: fc
        .array(parts, { minLength: 2, maxLength: hasPartner ? 4 : 6, size: 'max' })
        .map((all) => all.flat()),
    }),
  )
}

export const sequence = sequenceOf(episodes, false)
export const sequenceTogether = sequenceOf(episodesTogether, true)
export type Sequence = typeof sequence extends fc.Arbitrary<infer Value> ? Value : never
