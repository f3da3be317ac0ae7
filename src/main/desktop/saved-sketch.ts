import { readFileSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { app } from 'electron'
import type { Shape } from '../../shared/sketch.ts'

const file = (): string => join(app.getPath('userData'), 'sketch.json')

// A sketch holds no work, so the window does without one that cannot be read or written.

export function readSketch(): Shape[] {
  try {
    return [...JSON.parse(readFileSync(file(), 'utf8'))]
  } catch {
    return []
  }
}

export const saveSketch = (shapes: string): Promise<void> => writeFile(file(), String(shapes)).catch(() => {})
