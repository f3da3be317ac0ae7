import { expect, test } from 'vitest'
import { createRepository } from '../../../test/support/repository.ts'
import { Git } from './runner.ts'

test('an empty input is closed like any other', async () => {
  const git = new Git(async () => process.env as never)
  const emptyBlob = await git.text(createRepository().path, ['hash-object', '--stdin'], { input: '' })
  expect(emptyBlob).toBe('e69de29bb2d1d6434b8b29ae775ad8c2e48c5391')
})
