// The editor holds text with plain newlines and no byte order mark. A file gets its own back when it is saved.

const BOM = '\uFEFF'

export interface TextFormat {
  hasBom: boolean
  /** In a file that mixes them, each CR stays in the editor as a character. */
  lineEnds: 'lf' | 'crlf' | 'mixed'
}

export function formatOf(fileText: string): TextFormat {
  const hasBom = fileText.startsWith(BOM)
  if (!fileText.includes('\r\n')) return { hasBom, lineEnds: 'lf' }
  return { hasBom, lineEnds: /(?<!\r)\n/.test(fileText) ? 'mixed' : 'crlf' }
}

export function toEditorText(fileText: string, { lineEnds }: TextFormat): string {
  const text = fileText.startsWith(BOM) ? fileText.slice(BOM.length) : fileText
  return lineEnds === 'mixed' ? text : text.replaceAll('\r\n', '\n')
}

export function toFileText(editorText: string, { hasBom, lineEnds }: TextFormat): string {
  return (hasBom ? BOM : '') + (lineEnds === 'crlf' ? editorText.replaceAll('\n', '\r\n') : editorText)
}
