// Writes docs/reference from the commands, the contract and the setup's schema. `npm run docs` renews it.
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { EXAMPLES } from '../src/cli/examples.ts'
import { commandsBelow, createProgram } from '../src/cli/program.ts'
import { NativeFile } from '../src/main/checkouts/setup/native-format.ts'
import { splitCommandLine } from '../src/renderer/features/settings/command-line.ts'
import { createToolServer } from '../src/sockets/tool-server.ts'

type Schema = z.core.JSONSchema.JSONSchema

const prose = (text = '') =>
  text.replace(/`[^`]*`|[<>]/g, (found) => (found.length > 1 ? found : `\\${found}`))
const sentence = (text: string) =>
  prose(text.replace(/^./, (first) => first.toUpperCase()).replace(/\.?$/, '.'))
const table = (heading: string[], rows: string[][]) =>
  rows.length === 0
    ? ''
    : [heading, heading.map(() => '---'), ...rows]
        .map((row) => `| ${row.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
        .join('\n')
const page = (name: string, ...parts: string[]) =>
  expect(
    `<!-- Written by \`npm run docs\`. -->\n\n${parts.filter(Boolean).join('\n\n')}\n`,
  ).toMatchFileSnapshot(`../docs/reference/${name}.md`)

const formsOf = (schema: Schema): Schema[] =>
  (schema.anyOf ?? schema.oneOf)?.flatMap(formsOf) ?? (schema.type === 'null' ? [] : [schema])

function typeOf(schema: Schema): string {
  const names = formsOf(schema).map((form) => {
    if (form.enum) return form.enum.map((value) => `\`${value}\``).join(', ')
    return form.type === 'array'
      ? `list of ${typeOf(form.items as Schema)}`
      : [form.type ?? 'any']
          .flat()
          .filter((type) => type !== 'null')
          .join(' or ')
  })
  return [...new Set(names)].join(' or ')
}

/** A row for each field, and for the fields inside it. */
function fieldRows({ properties = {}, required = [] }: Schema, prefix = ''): string[][] {
  return Object.entries(properties as Record<string, Schema>).flatMap(([name, field]) => {
    const hasDefault =
      field.default !== undefined && !['null', '""', '[]', '{}'].includes(JSON.stringify(field.default))
    const notes = [
      required.includes(name) && 'Required.',
      prose(field.description),
      hasDefault && `Default: \`${JSON.stringify(field.default)}\`.`,
    ]
    const inner = formsOf(field).flatMap((form) =>
      form.type === 'array'
        ? formsOf(form.items as Schema).flatMap((item) => fieldRows(item, `${prefix}${name}[].`))
        : fieldRows(form, `${prefix}${name}.`),
    )
    return [[`\`${prefix}${name}\``, typeOf(field), notes.filter(Boolean).join(' ')], ...inner]
  })
}

const commandsOf = (program: ReturnType<typeof createProgram>['program']) =>
  commandsBelow(program)
    .filter(([, command]) => command.commands.length === 0 && command.description())
    .sort(([a], [b]) => a.localeCompare(b))

test('every command that takes an argument has an example, and every example parses', () => {
  const needy = commandsOf(createProgram().program).filter(
    ([, { registeredArguments }]) => registeredArguments.length > 0,
  )
  expect(needy.map(([path]) => path).filter((path) => !EXAMPLES[path])).toEqual([])
  for (const [path, examples] of Object.entries(EXAMPLES)) {
    for (const example of examples) {
      const { program } = createProgram()
      let reached = ''
      program.action(() => {})
      for (const [words, command] of commandsOf(program)) command.action(() => void (reached = words))
      program.parse(splitCommandLine(example.replace(/ < .*/, '')).slice(1), { from: 'user' })
      expect(reached, example).toBe(path)
    }
  }
})

test('the CLI reference is current', () =>
  page(
    'cli',
    '# Command line',
    '`spinney [dir]` opens the app on a repository. No other command needs a window; what it does shows in an open one at once. `-C <dir>` picks the repository, which is otherwise that of the current folder. `<wt>` is a worktree’s branch or path.',
    'A command returns when its work is done. It exits with 0 on success, 1 on a failure or refusal, and 2 on wrong usage. With `--json`, standard output is one JSON value, and a failure is `{"error": {"code", "message", "hint"}}`.',
    ...commandsOf(createProgram().program).flatMap(([path, command]) => {
      const help = command.createHelp()
      const rows = [
        ...command.registeredArguments
          .filter(({ description }) => description && description !== 'a worktree’s branch or path')
          .map((one) => [`\`${one.name()}\``, prose(help.argumentDescription(one))]),
        ...command.options.map((one) => [`\`${one.flags}\``, prose(help.optionDescription(one))]),
      ]
      return [
        `## \`${`${path} ${command.usage().replace('[options]', '').trim()}`.trim()}\``,
        sentence(command.description()),
        table(['Takes', 'Meaning'], rows),
        EXAMPLES[path] ? ['```sh', ...EXAMPLES[path], '```'].join('\n') : '',
      ]
    }),
  ))

test('the MCP reference is current', async () => {
  const [near, far] = InMemoryTransport.createLinkedPair()
  const client = new Client({ name: 'reference', version: '1' })
  await Promise.all([
    createToolServer(
      async () => {},
      () => ({ id: '', projectId: '' }) as never,
    ).connect(far),
    client.connect(near),
  ])
  const { tools } = await client.listTools()
  await page(
    'mcp',
    '# MCP tools',
    'Every [agent](../agents.md) with an adapter gets these, and `spinney mcp` serves them over standard input and output to any other. Each acts on the agent’s own worktree and project. In a [task with several repositories](../repositories.md#the-agent), each also takes `repository`.',
    ...tools
      .sort((a, b) => a.name.localeCompare(b.name))
      .flatMap(({ name, description, inputSchema }) => [
        `## \`${name}\``,
        prose(description),
        table(['Field', 'Type', 'Meaning'], fieldRows(inputSchema as Schema)),
      ]),
  )
})

test('the setup reference is current', () =>
  page(
    'setup',
    '# Setup keys',
    'The keys of `.spinney/worktree.json`. [Setup](../setup.md) says how they are read, approved and run.',
    table(
      ['Key', 'Type', 'Meaning'],
      fieldRows(z.toJSONSchema(NativeFile, { io: 'input' })).filter(([key]) => key !== '`$schema`'),
    ),
  ))
