// GitHub's published schemas, which hold the stand-in and its client to the real API's shapes.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Ajv } from 'ajv'
import addFormats from 'ajv-formats'
import { buildClientSchema } from 'graphql'

const read = (file: string) =>
  JSON.parse(readFileSync(join(import.meta.dirname, '../../node_modules/@octokit', file), 'utf8'))
const rest = read('openapi/generated/api.github.com.json')
const introspection = read('graphql-schema/schema.json')

export const graphqlSchema = buildClientSchema(introspection.data ?? introspection, { assumeValid: true })

const resolve = (node) =>
  node?.$ref
    ? node.$ref
        .split('/')
        .slice(1)
        .reduce((at, key) => at[key], rest)
    : node

/** OpenAPI's dialect as plain JSON Schema. */
function plain(node) {
  if (Array.isArray(node)) return node.map(plain)
  if (!node || typeof node !== 'object') return node
  if (node.$ref) {
    const name = node.$ref.split('/').at(-1)
    if (!ajv.schemas[name]) ajv.addSchema(plain(resolve(node)), name)
    return { $ref: name }
  }
  const { nullable, discriminator, example, examples, ...others } = node
  const schema = Object.fromEntries(Object.entries(others).map(([key, value]) => [key, plain(value)]))
  return nullable === true ? { anyOf: [schema, { type: 'null' }] } : schema
}

const ajv = addFormats(
  new Ajv({
    strict: false,
    logger: false,
    inlineRefs: false,
    validateSchema: false,
    allErrors: true,
    code: { optimize: false },
  }),
)
const validators = new Map()

function check(what: string, schema, value: unknown) {
  if (!validators.has(schema)) validators.set(schema, ajv.compile(plain(schema)))
  const validate = validators.get(schema)
  if (!validate(value)) throw new Error(`${what}: ${ajv.errorsText(validate.errors)}`)
}

const BLANKS = {
  uri: 'https://example.invalid/',
  'date-time': '2020-01-01T00:00:00Z',
  email: 'a@example.invalid',
}

/** `value`, with a blank for each required field that it leaves out. */
function filled(node, value) {
  const schema = resolve(node)
  if (value === null || (value === undefined && schema.nullable)) return null
  if (schema.allOf) return filled(schema.allOf[0], value)
  const choices = schema.oneOf ?? schema.anyOf
  // A rule's `type` says which of many shapes it has.
  const isNamed = (choice) =>
    resolve(choice.allOf?.[0] ?? choice).properties?.type?.enum?.includes(value?.type)
  if (choices) return filled(choices.find(isNamed) ?? choices[0], value)
  if (schema.type === 'array') return (value ?? []).map((item) => filled(schema.items, item))
  if (!schema.properties) {
    const blank = { string: BLANKS[schema.format] ?? 'x', integer: 1, number: 1, boolean: false, object: {} }
    return value ?? schema.enum?.[0] ?? blank[schema.type]
  }
  const keys = new Set([
    ...(schema.required ?? []),
    ...Object.keys(value ?? {}).filter((key) => value[key] !== undefined),
  ])
  return Object.fromEntries(
    [...keys].map((key) => {
      if (!schema.properties[key]) throw new Error(`The schema has no field ${key}`)
      return [key, filled(schema.properties[key], value?.[key])]
    }),
  )
}

/** One REST operation, such as `GET /user`. Each method throws at anything that the schema does not allow. */
export function restOperation(route: string) {
  const [method, path] = route.split(' ')
  const { parameters = [], requestBody, responses } = rest.paths[path][method.toLowerCase()]
  const jsonOf = (holder) => resolve(holder)?.content?.['application/json']?.schema
  return {
    checkRequest(query: URLSearchParams, body: object | undefined) {
      for (const [name, text] of query) {
        const schema = resolve(parameters.map(resolve).find((each) => each.name === name)?.schema)
        if (!schema) throw new Error(`${route} has no parameter ${name}`)
        check(`${route} ${name}`, schema, schema.type === 'integer' ? Number(text) : text)
      }
      if (!body) return
      check(route, jsonOf(requestBody), body)
      const unknown = Object.keys(body).filter((key) => !jsonOf(requestBody).properties[key])
      if (unknown.length > 0) throw new Error(`${route} takes no ${unknown}`)
    },
    reply(status: number, value: unknown) {
      if (!responses[status]) throw new Error(`${route} never answers ${status}`)
      const schema = jsonOf(responses[status])
      if (!schema) return undefined
      const reply = filled(schema, value)
      check(`${route} ${status}`, schema, reply)
      return reply
    },
  }
}
