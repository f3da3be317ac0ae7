import { expect, test } from 'vitest'
import { initialsOf } from './initials.ts'

test('no two projects on the rail look alike', () => {
  const names = ['shop', 'shop-web', 'shopWorker', 'shop', '.dotfiles', 'x', 'x', '商店']
  expect(initialsOf(names)).toEqual(['Sh', 'SW', 'So', 'Sp', 'Do', 'X', 'X7', '商店'])
})
