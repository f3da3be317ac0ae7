import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'

/** For Spinney's own small files. A full disk or a crash leaves the old content whole, and the same content needs no room. */
export function replaceFile(path: string, content: string, mode: number = 0o666): void {
  if (existsSync(path) && readFileSync(path, 'utf8') === content) return
  const draft = `${path}.spinney-draft`
  try {
    writeFileSync(draft, content, { mode, flush: true })
    renameSync(draft, path)
  } finally {
    rmSync(draft, { force: true })
  }
}
