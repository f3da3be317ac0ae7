// What the user must hear although nobody may be looking now. It is a file, since it may be about the database.
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'

const fileIn = (home: string): string => join(home, 'news.txt')

export function leaveNews(home: string, line: string): void {
  appendFileSync(fileIn(home), `${line}\n`)
}

export function takeNews(home: string): string[] {
  if (!existsSync(fileIn(home))) return []
  const lines = readFileSync(fileIn(home), 'utf8').split('\n').filter(Boolean)
  rmSync(fileIn(home))
  return lines
}
