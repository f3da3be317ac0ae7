import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { findHunks } from './hunks.ts'

const edits = fc.array(fc.tuple(fc.nat(59), fc.constantFrom('', 'new\n', 'two\nlines\r\n')), {
  minLength: 1,
  maxLength: 6,
})

test('staging each hunk in any order gives the file on disk, and discarding each gives the committed one', async () => {
  const property = fc.property(edits, fc.boolean(), fc.boolean(), (changes, backwards, lastNewline) => {
    const lines = Array.from({ length: 60 }, (_, index) => `line ${index}\n`)
    const committed = lines.join('')
    for (const [at, text] of changes) lines[at] = text
    const onDisk = lastNewline ? lines.join('') : lines.join('').trimEnd()
    const ids = findHunks({ committed, staged: committed, onDisk }).map(({ id }) => id)
    if (backwards) ids.reverse()

    let [staged, disk] = [committed, onDisk]
    for (const id of ids) {
      const find = () => findHunks({ committed, staged, onDisk }).find((hunk) => hunk.id === id)!
      const before = staged
      expect(find().staged).toBe('no')
      staged = find().indexWith(true)!
      expect([find().staged, find().indexWith(false)]).toEqual(['yes', before])
      disk = findHunks({ committed, staged: committed, onDisk: disk })
        .find((hunk) => hunk.id === id)!
        .diskWithout()
    }
    expect([staged, disk]).toEqual([onDisk, committed])
  })
  await fc.assert(property, { seed: 5, numRuns: 300 })
})
