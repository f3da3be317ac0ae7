// No method here returns a value.
import { z } from 'zod'
import { MAX_SECRET_BYTES } from '../limits.ts'
import { Done, Id, InProject, InWorktree, Nothing, Word, type Methods } from '../method.ts'

const HOUR = 3600

export const SecretName = z
  .string()
  .regex(/^[A-Za-z_]\w{0,99}$/, 'must be a variable name, such as STRIPE_KEY')
  .refine((name) => !name.startsWith('SPINNEY_'), 'is a name that Spinney sets itself')

export const SecretValue = z
  .string()
  .refine((value) => value.trim() !== '', 'is empty')
  .refine((value) => !value.includes('\0') && value.isWellFormed(), 'must be text')
  .refine(
    (value) => new TextEncoder().encode(value).length <= MAX_SECRET_BYTES,
    'is longer than the limit of 16 KiB',
  )

const HttpMethod = z
  .string()
  .toUpperCase()
  .pipe(z.enum(['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS']))
const HeaderName = z.string().regex(/^[\w-]{1,100}$/, 'must be a header name')

function isApiOrigin(text: string): boolean {
  const [, scheme, host = ''] = /^(https?):\/\/([a-z\d.-]+|\[[\da-f:]+\])(?::\d{1,5})?$/.exec(text) ?? []
  return scheme === 'https' || /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/.test(host)
}

/** Where the gateway may send the key. */
export const Api = z.object({
  origin: Word.trim()
    .toLowerCase()
    .overwrite((text) => text.replace(/\/$/, ''))
    .refine(
      isApiOrigin,
      'must be an HTTPS origin with no path, such as https://api.example.com (HTTP only to loopback)',
    ),
  header: HeaderName.default('Authorization'),
  format: Word.regex(/^[ -~]*\{value\}[ -~]*$/, 'must contain {value}').default('Bearer {value}'),
  /** None: any. */
  methods: z.array(HttpMethod).max(7).default([]),
  /** Each allows itself and what is below it. None: any. */
  paths: z
    .array(Word.regex(/^\/[^\s?#*]*$/, 'must be a plain path that starts with /'))
    .max(50)
    .default([]),
})
export type Api = z.infer<typeof Api>

const Grant = z.object({
  id: Id,
  /** The worktree or thread that has it, for display. */
  holder: z.string(),
  always: z.boolean(),
  expiresAt: z.number(),
  /** Apps and setup commands that have the value now. They keep it past the expiry, until they end. */
  running: z.array(z.string()),
})
export type Grant = z.infer<typeof Grant>

const Secret = z.object({
  id: Id,
  name: z.string(),
  /** Null for one that all projects share. */
  projectId: Id.nullable(),
  api: Api.nullable(),
  updatedAt: z.number(),
  grants: z.array(Grant),
})
export type Secret = z.infer<typeof Secret>

const LogEntry = z.object({
  id: z.number(),
  at: z.number(),
  who: z.string(),
  worktree: z.string(),
  names: z.string(),
  purpose: z.string(),
  outcome: z.string(),
})
export type LogEntry = z.infer<typeof LogEntry>

const KeyFile = z.object({
  file: z.string(),
  entries: z.array(z.object({ name: z.string(), looksSecret: z.boolean(), imported: z.boolean() })),
})
export type KeyFile = z.infer<typeof KeyFile>

const Names = z.array(SecretName).min(1).max(50)
const waitSeconds = z.int().min(1).max(HOUR).default(300).describe('How long to wait for the user’s answer.')
const Warnings = z.array(z.string())

const CommandRequest = InWorktree.extend({
  names: Names.describe('The keys that the command gets, as environment variables of these names.'),
  command: z
    .array(Word.max(100_000))
    .min(1)
    .max(1000)
    .describe('The program and its arguments. No shell reads them.'),
  cwd: Word.optional().describe('A folder inside the worktree. By default, its root.'),
  timeoutSeconds: z.int().min(1).max(HOUR).default(120),
  waitSeconds,
})
export type CommandRequest = z.infer<typeof CommandRequest>

const ApiRequest = InWorktree.extend({
  name: SecretName,
  method: HttpMethod.default('GET'),
  path: Word.describe('The path and query, such as /v1/models?limit=5.'),
  headers: z.record(HeaderName, Word).default({}),
  body: z.string().max(1_000_000).optional(),
})
export type ApiRequest = z.infer<typeof ApiRequest>

export const secretMethods = {
  'secrets.list': {
    description: 'Every secret’s name, rules and grants; with a project, those that it can use.',
    input: z.object({ projectId: Id.optional() }),
    output: z.array(Secret),
    agents: { projectId: 'own-project' },
  },
  'secrets.available': {
    description:
      'The names of the keys that Spinney keeps for this project, and which are granted to this worktree. You never see a value: use call_api or api_endpoint for a key with an `api`, else run_with_secrets.',
    input: InWorktree,
    output: z.array(z.object({ name: z.string(), granted: z.boolean(), api: Api.nullable() })),
    agents: { worktreeId: 'own-worktree' },
    tool: 'list_secrets',
  },
  'secrets.set': {
    description: 'Stores or replaces a value in the keychain. What is left out stays as it was.',
    input: z.object({
      name: SecretName,
      projectId: Id.nullable(),
      value: SecretValue.optional(),
      api: Api.nullish(),
      /** Refuses to replace one that exists. */
      isNew: z.boolean().default(false),
    }),
    output: z.object({ name: z.string(), warnings: Warnings }),
  },
  'secrets.delete': {
    description: 'Deletes a secret from the keychain, and ends its uses.',
    input: z.object({ id: Id }),
    output: Done,
  },
  'secrets.grant': {
    description: 'Lets a worktree, or its thread if it has one, use a key for a time.',
    input: InWorktree.extend({
      name: SecretName,
      only: z.boolean().default(false).describe('This worktree alone, and not its thread.'),
      always: z.boolean().default(false),
      seconds: z
        .int()
        .min(1)
        .max(30 * 24 * HOUR, 'is longer than the limit of 30 days')
        .default(HOUR),
    }),
    output: Grant,
  },
  'secrets.revoke': {
    description: 'Takes back one grant, a worktree’s grants, or all grants of a key, and ends their uses.',
    input: z.object({ id: Id, grantId: Id.optional(), worktreeId: Id.optional() }),
    output: z.object({ revoked: z.number() }),
  },
  'secrets.request': {
    description: 'Asks the user to grant keys to this worktree, and waits for the answer.',
    input: InWorktree.extend({
      names: Names,
      reason: z.string().max(500).describe('What you need them for.'),
      waitSeconds,
    }),
    output: Done,
    agents: { worktreeId: 'own-worktree' },
    tool: 'request_secrets',
  },
  'secrets.run': {
    description:
      'Runs a command in this worktree with granted keys in its environment, and returns its masked output. The user is asked first. Prefer call_api where the key has an API.',
    input: CommandRequest,
    output: z.object({
      exitCode: z.number(),
      stdout: z.string(),
      stderr: z.string(),
      truncated: z.boolean(),
      timedOut: z.boolean(),
    }),
    agents: { worktreeId: 'own-worktree' },
    tool: 'run_with_secrets',
  },
  'secrets.endpoint': {
    description:
      'A loopback base URL and a placeholder token for a granted key’s API. Give them to any SDK in place of the real ones; Spinney adds the key.',
    input: InWorktree.extend({ name: SecretName }),
    output: z.object({ baseUrl: z.string(), token: z.string(), origin: z.string() }),
    agents: { worktreeId: 'own-worktree' },
    tool: 'api_endpoint',
  },
  'secrets.fetch': {
    description: 'Makes one request to a granted key’s API with the key added, and returns the masked reply.',
    input: ApiRequest,
    output: z.object({
      status: z.number(),
      headers: z.record(z.string(), z.string()),
      body: z.string(),
      truncated: z.boolean(),
    }),
    agents: { worktreeId: 'own-worktree' },
    tool: 'call_api',
  },
  'secrets.log': {
    description: 'The latest uses and refusals, newest first.',
    input: z.object({ limit: z.int().min(1).max(10_000).default(200) }),
    output: z.array(LogEntry),
  },
  'secrets.keychain': {
    description: 'Fails with `no-keychain` unless the keychain answers.',
    input: Nothing,
    output: z.literal(true),
  },
  'secrets.keyFiles': {
    description: 'The main checkout’s ignored dotenv files, with their entries’ names.',
    input: InProject,
    output: z.array(KeyFile),
  },
  'secrets.import': {
    description: 'Moves entries of a dotenv file to the keychain. The original changes only with `rewrite`.',
    input: InProject.extend({
      file: Word,
      names: z.array(SecretName).min(1).max(200),
      rewrite: z.boolean().default(false),
    }),
    output: z.object({ names: z.array(z.string()), warnings: Warnings }),
  },
} satisfies Methods
