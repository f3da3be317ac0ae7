// Steps for the Windows PowerShell 5.1 that every Windows has.

import { join } from 'node:path'
import { inQuotes } from '../../../shared/shell-words.ts'
import type { Environment } from '../../platform/system/index.ts'

/** A command line holds 32,767 characters, and so does a variable; but there may be any number of variables. */
const PART = /[^]{1,15000}/gu

/** Here-strings, strings, comments and escapes, in which nothing is an operator; then the operators; then the rest. */
const TOKEN =
  /@(['"])\r?\n[^]*?\n\1@|['‘’][^'‘’]*['‘’]|["“”](?:`[^]|[^"“”`])*["“”]|<#[^]*?#>|(?<!\S)#.*|`\r?[^]|&&\s*|\|\|\s*|\|\s*|[^]/g

/** Each link runs only if the last that ran has succeeded (`&&`) or failed (`||`). */
function spellOut(links: string[], operators: string[]): string {
  if (operators.length === 0) return links.join('')
  const run = (link: string): string => `$global:LASTEXITCODE = 0; ${link}\n$spinneyOk = $?`
  const [first = '', ...later] = links
  const guarded = later.map(
    (link, index) => `if (${operators[index] === '&&' ? '' : '-not '}$spinneyOk) { ${run(link)} }`,
  )
  return [run(first), ...guarded].join('\n')
}

/** 5.1 knows neither `&&` nor `||`. Those inside brackets are left, and it names them in its error. */
export function withoutChains(text: string): string {
  let [done, depth] = ['', 0]
  let links = ['']
  let operators: string[] = []
  for (const [token] of text.matchAll(TOKEN)) {
    const operator = /^(&&|\|\|)/.exec(token)?.[0]
    if (depth === 0 && operator) {
      operators.push(operator)
      links.push('')
    } else if (depth === 0 && (token === ';' || token === '\n')) {
      done += spellOut(links, operators) + token
      links = ['']
      operators = []
    } else {
      depth += Number(token === '(' || token === '{') - Number(token === ')' || token === '}')
      links[links.length - 1] += token
    }
  }
  return done + spellOut(links, operators)
}

interface Step {
  /** What is shown. */
  text: string
  body: string
  args: string
}

export function powerShellCommand(
  prelude: string,
  steps: Step[],
  separate: boolean,
  stepFolder?: string,
): { argv: string[]; variables: Environment } {
  const quote = (text: string): string => inQuotes(text, 'powershell')
  const lines = steps.flatMap(({ text, body, args }, index) => [
    stepFolder ? `Set-Content -LiteralPath ${quote(join(stepFolder, `${index}`))} -Value ''` : '',
    `Write-Host ${quote(`$ ${text}`)} -ForegroundColor DarkGray`,
    '$global:LASTEXITCODE = 0',
    separate ? 'Push-Location' : '',
    `${separate ? '&' : '.'} ([scriptblock]::Create(${quote(withoutChains(body))}))${args}`,
    'if ($LASTEXITCODE) { exit $LASTEXITCODE }',
    separate ? 'Pop-Location' : '',
  ])
  const start = ["$ErrorActionPreference = 'Stop'", 'Remove-Item Env:SPINNEY_STEPS_*', withoutChains(prelude)]
  const parts = [...start, ...lines].join('\n').match(PART) ?? []
  const variables = Object.fromEntries(parts.map((part, index) => [`SPINNEY_STEPS_${index}`, part]))
  const program = Object.keys(variables)
    .map((name) => `$env:${name}`)
    .join(' + ')
  // For this process alone. The usual policy refuses every script, and `npm` is npm.ps1.
  const options = ['-NoLogo', '-NoProfile', '-ExecutionPolicy', 'Bypass']
  return {
    argv: ['powershell.exe', ...options, '-Command', `. ([scriptblock]::Create(${program}))`],
    variables,
  }
}
