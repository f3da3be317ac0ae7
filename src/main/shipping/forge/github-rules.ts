// What a base's branch protection and rulesets ask. REST has it in a form that every Enterprise version knows.
import { hasCode } from '../../../shared/errors.ts'
import { MergeMethod } from '../../../shared/methods/forge.ts'
import type { GitHubApi } from './github-api.ts'

export interface BaseRules {
  requiredChecks: string[]
  methods: MergeMethod[]
}

export const NO_RULES: BaseRules = { requiredChecks: [], methods: MergeMethod.options }

/** A plan or a version without rules refuses the question. GitHub still has the last word on a merge. */
function unlessRefused(error: unknown): null {
  if (hasCode(error, 'forge-forbidden', 'forge-not-found')) return null
  throw error
}

export async function readRules(api: GitHubApi, branch: string): Promise<BaseRules> {
  const at = { ...api.at, branch }
  const [protection, rules] = await Promise.all([
    api.ask(api.octokit.request('GET /repos/{owner}/{repo}/branches/{branch}', at)).catch(unlessRefused),
    api
      .ask(
        api.octokit.paginate('GET /repos/{owner}/{repo}/rules/branches/{branch}', { ...at, per_page: 100 }),
      )
      .catch(unlessRefused),
  ])
  const classic = protection?.data.protection?.required_status_checks
  const requiredChecks = classic?.enforcement_level === 'off' ? [] : [...(classic?.contexts ?? [])]
  let { methods } = NO_RULES
  for (const rule of rules ?? []) {
    if (rule.type === 'required_status_checks')
      requiredChecks.push(...(rule.parameters?.required_status_checks ?? []).map(({ context }) => context))
    if (rule.type === 'required_linear_history') methods = methods.filter((method) => method !== 'merge')
    if (rule.type === 'pull_request')
      methods = methods.filter((method) => rule.parameters?.allowed_merge_methods?.includes(method) ?? true)
  }
  // A required workflow names a file and not its checks, so none can be called optional.
  const requiresWorkflows = rules?.some(({ type }) => type === 'workflows')
  return { requiredChecks: requiresWorkflows ? [] : requiredChecks, methods }
}
