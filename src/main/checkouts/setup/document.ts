// JSON, YAML and TOML behind one shape, so that any fault in a setup file can name its line.
import { findNodeAtLocation, getNodeValue, parseTree, printParseErrorCode, visit } from 'jsonc-parser'
import type { ParseError } from 'jsonc-parser'
import { parse as parseToml, TomlError } from 'smol-toml'
import { isNode, parseDocument as parseYaml } from 'yaml'
import { messageOf, SpinneyError } from '../../../shared/errors.ts'
import { invalidSetup } from './setup-text.ts'

export type KeyPath = (string | number)[]

export interface SetupDocument {
  file: string
  value: unknown
  /** Where a key is written, if it is. */
  lineOf: (path: KeyPath) => number | null
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length
}

function refuseRepeatedKeys(file: string, text: string): void {
  const open: Set<string>[] = []
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, offset) {
      // "//" is how people write comments in plain JSON.
      if (open.at(-1)?.has(key) && key !== '//')
        throw invalidSetup(file, lineAt(text, offset), `"${key}" is given twice`)
      open.at(-1)?.add(key)
    },
  })
}

function json(file: string, text: string): SetupDocument {
  const errors: ParseError[] = []
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
  if (errors[0]) {
    const cause = printParseErrorCode(errors[0].error).replace(/\B(?=[A-Z])/g, ' ')
    throw invalidSetup(file, lineAt(text, errors[0].offset), `this is not JSON (${cause.toLowerCase()})`)
  }
  refuseRepeatedKeys(file, text)
  return {
    file,
    value: tree && getNodeValue(tree),
    lineOf(path) {
      const node = tree && findNodeAtLocation(tree, path)
      return node ? lineAt(text, node.offset) : null
    },
  }
}

function yaml(file: string, text: string): SetupDocument {
  const document = parseYaml(text, { prettyErrors: false, merge: true })
  const [error] = document.errors
  if (error) throw invalidSetup(file, lineAt(text, error.pos[0]), error.message)
  return {
    file,
    value: document.toJS(),
    lineOf(path) {
      const node = document.getIn(path, true)
      return isNode(node) && node.range ? lineAt(text, node.range[0]) : null
    },
  }
}

function toml(file: string, text: string): SetupDocument {
  const lines = text.split('\n')
  const keysOf = (line: string): string[] =>
    (/^\s*\[+([^\]]+)\]|^([^=#]+)=/.exec(line)?.slice(1).join('') ?? '')
      .split('.')
      .map((key) => key.trim().replace(/^["']|["']$/g, ''))
  return {
    file,
    value: parseToml(text),
    // The parser keeps no positions, so follow the keys down the file.
    lineOf(path) {
      let at = 0
      for (const key of path) {
        at = lines.findIndex((line, index) => index >= at && keysOf(line).includes(String(key)))
        if (at < 0) return null
      }
      return at + 1
    },
  }
}

export function parseDocument(file: string, text: string): SetupDocument {
  try {
    return (file.endsWith('.toml') ? toml : /\.ya?ml$/i.test(file) ? yaml : json)(file, text)
  } catch (error) {
    if (error instanceof SpinneyError) throw error
    const line = error instanceof TomlError ? error.line : null
    throw invalidSetup(file, line, messageOf(error).split('\n')[0] ?? '')
  }
}
