// The pinned programs, in a throwaway home whose config points them at the scripted model.
import { globSync, symlinkSync } from 'node:fs'
import { networkInterfaces } from 'node:os'
import { join } from 'node:path'
import { Checkout } from '../../support/repository.ts'
import { isolatedEnvironment, temporaryFolder } from '../../support/sandbox.ts'

const PROGRAMS = {
  claude: '@anthropic-ai/claude-code-linux-*/claude',
  codex: '@openai/codex-linux-*/vendor/*/bin/codex',
  opencode: `opencode-linux-${process.arch}/bin/opencode`,
  gemini: '@google/gemini-cli/bundle/gemini.js',
  copilot: '@github/copilot-linux-*/copilot',
  pi: '@earendil-works/pi-coding-agent/dist/bundle/cli.js',
  qwen: '@qwen-code/qwen-code/cli-entry.js',
}
/** Releases that reject how those are started. */
export const OTHER_RELEASES = {
  claude: 'older-claude-code/cli.js',
  codex: 'older-codex/vendor/*/bin/codex',
  opencode: 'opencode-2/bin/opencode',
}
const KEY = 'invented-key'
const MODEL = 'claude-sonnet-4-5'

/** What a user who has signed in, and trusts `trusted`, would have. */
function configFiles(modelUrl: string, trusted: string[]) {
  return {
    '.claude.json': JSON.stringify({
      hasCompletedOnboarding: true,
      projects: Object.fromEntries(trusted.map((path) => [path, { hasTrustDialogAccepted: true }])),
    }),
    '.claude/settings.json': '{}\n',
    '.codex/config.toml': [
      // The other bundled models call tools only through JavaScript.
      'model = "gpt-5.5"',
      'model_provider = "scripted"',
      'check_for_update_on_startup = false',
      '[notice.model_migrations]',
      '"gpt-5.5" = "gpt-6-sol"',
      '[model_providers.scripted]',
      'name = "Scripted"',
      `base_url = "${modelUrl}/v1"`,
      'env_key = "SCRIPTED_KEY"',
      'wire_api = "responses"',
      ...trusted.map((path) => `[projects."${path}"]\ntrust_level = "trusted"`),
      '',
    ].join('\n'),
    '.config/opencode/opencode.json': JSON.stringify({
      $schema: 'https://opencode.ai/config.json',
      model: 'anthropic/claude-sonnet-4-5',
      autoupdate: false,
      provider: { anthropic: { options: { baseURL: `${modelUrl}/v1`, apiKey: KEY } } },
    }),
    '.gemini/settings.json': JSON.stringify({
      security: { auth: { selectedType: 'gemini-api-key' } },
      model: { name: 'gemini-2.5-flash' },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
    }),
    '.copilot/config.json': JSON.stringify({ trustedFolders: trusted }),
    '.copilot/settings.json': JSON.stringify({ banner: 'never' }),
    '.pi/agent/settings.json': JSON.stringify({ defaultProvider: 'anthropic', defaultModel: MODEL }),
    '.pi/agent/models.json': JSON.stringify({ providers: { anthropic: { baseUrl: modelUrl, apiKey: KEY } } }),
    '.qwen/settings.json': JSON.stringify({
      security: { auth: { selectedType: 'anthropic', apiKey: KEY, baseUrl: modelUrl } },
      model: { name: MODEL },
      general: { enableAutoUpdate: false },
      // These would ask the model in the conversation's own words.
      ui: { enableFollowupSuggestions: false },
      memory: { enableManagedAutoMemory: false },
      privacy: { usageStatisticsEnabled: false },
    }),
  }
}

export function vendorEnvironment(modelUrl: string, trusted: string[], programs = {}) {
  const packages = process.env.VITEST_AGENT_PACKAGES
  if (!packages || Object.keys(networkInterfaces()).join() !== 'lo')
    throw new Error('Agents run only where there is nothing but loopback. Use `npm run test:agents`.')
  const root = temporaryFolder()
  const isolated = isolatedEnvironment(root)
  for (const [name, pattern] of Object.entries({ ...PROGRAMS, ...programs }))
    symlinkSync(join(packages, globSync(pattern, { cwd: packages })[0]), join(root, 'bin', name))
  const config = configFiles(modelUrl, trusted)
  const env = {
    ...isolated,
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_AUTH_TOKEN: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    SCRIPTED_KEY: KEY,
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    GOOGLE_GEMINI_BASE_URL: modelUrl,
    GEMINI_API_KEY: KEY,
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    COPILOT_OFFLINE: 'true',
    COPILOT_PROVIDER_TYPE: 'anthropic',
    COPILOT_PROVIDER_BASE_URL: modelUrl,
    COPILOT_PROVIDER_API_KEY: KEY,
    COPILOT_MODEL: MODEL,
    PI_OFFLINE: '1',
  }
  const home = new Checkout(isolated.HOME).write({ ...config, '.npmrc': 'offline=true\n' })
  return { env, home, config }
}
