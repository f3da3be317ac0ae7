// What a sequence is made of. `at` picks among the worktrees that exist by then.
import * as fc from 'fast-check'

/** Paths are written as Latin-1, so one of them is not UTF-8. */
export const FILES = [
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

const step = fc.oneof(
  weighted(7, fc.record({ do: kind('edit'), at, files: fc.array(file, { minLength: 1, maxLength: 3 }) })),
  weighted(3, fc.record({ do: kind('edit-main'), file, commit: fc.constantFrom(true, true, true, false) })),
  weighted(6, fc.record({ do: kind('user'), at, act: fc.constantFrom(...USER_ACTS) })),
  weighted(1, fc.record({ do: kind('create'), fault: fault(24) })),
  weighted(1, fc.record({ do: kind('commit'), at, fault: fault(5) })),
  weighted(4, fc.record({ do: kind('update'), at, rebase: fc.boolean(), fault: fault(24) })),
  weighted(2, fc.record({ do: kind('resume'), at, abort: fc.boolean(), fault: fault(6) })),
  weighted(2, fc.record({ do: kind('discard'), at, which: fc.nat(5), fault: fault(18) })),
  weighted(2, fc.record({ do: kind('undo'), at, fault: fault(10) })),
  weighted(2, fc.record({ do: kind('land'), at, squash: fc.boolean(), fault: fault(60) })),
  weighted(
    4,
    fc.record({ do: kind('remove'), at, force: fc.constantFrom(true, true, false), fault: fault(48) }),
  ),
  weighted(3, fc.record({ do: kind('restore'), at, fault: fault(14) })),
  weighted(1, fc.record({ do: kind('empty-trash'), at })),
)
export type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never

const sometimes = fc.constantFrom(false, false, true)

export const sequence = fc.noBias(
  fc.record({
    hasSubmodule: sometimes,
    hasSetup: sometimes,
    /** The worktrees are on another disk than the trash. */
    elsewhere: sometimes,
    creation: fault(40),
    steps: fc.array(step, { minLength: 6, maxLength: 18, size: 'max' }),
  }),
)
export type Sequence = typeof sequence extends fc.Arbitrary<infer Value> ? Value : never
