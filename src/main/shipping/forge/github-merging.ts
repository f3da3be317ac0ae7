import { setTimeout as delay } from 'node:timers/promises'
import { SpinneyError } from '../../../shared/errors.ts'
import type { PullRequest } from '../../../shared/methods/forge.ts'
import type { Merging } from './forge.ts'
import type { GitHubApi } from './github-api.ts'

interface Progress {
  status: 'pending' | 'merged' | 'enqueued' | 'failed'
  details: { message: string; uuid?: string; expected_head_sha?: string }
}

const PULL = '/repos/{owner}/{repo}/pulls/{pull_number}'
const ENQUEUE = `mutation ($id: ID!, $head: GitObjectID!) {
  enqueuePullRequest(input: { pullRequestId: $id, expectedHeadOid: $head }) { clientMutationId }
}`
const PROGRESS_PAUSES_MS = [250, 750, 1000, 2000, 4000, 8000, 15_000, 30_000]

function directMerge({ head, method, title, body }: Merging): Record<string, string | undefined> {
  return { sha: head, merge_method: method, commit_title: title, commit_message: body }
}

/** A pull request in one of GitHub's stacks merges only so. The rules are applied after the request is accepted. */
async function mergeInBackground(
  api: GitHubApi,
  { number, mergeQueue }: PullRequest,
  merging: Merging,
): Promise<void> {
  const at = { ...api.at, pull_number: number }
  const how =
    mergeQueue === 'required'
      ? { sha: merging.head, merge_action: 'merge_queue' }
      : { ...directMerge(merging), merge_action: 'direct_merge' }
  const ask = (route: string, parameters: object): Promise<Progress> =>
    api.ask(
      api.octokit.request(route, { ...at, ...parameters }).then(
        ({ data }) => data as Progress,
        (error: { response?: { data?: Progress } }) => {
          // A refusal, and news of a merge that is under way, come in the same shape.
          if (error.response?.data?.details) return error.response.data
          throw error
        },
      ),
    )
  let progress = await ask(`PUT ${PULL}/merge-async`, how)
  const { uuid, expected_head_sha: head = merging.head } = progress.details
  if (head !== merging.head) throw api.connection.failure(409, 'a merge of another commit is under way')
  for (const pause of PROGRESS_PAUSES_MS) {
    if (progress.status !== 'pending') break
    await delay(pause)
    progress = await ask(`GET ${PULL}/merge-async/{uuid}`, { uuid })
  }
  if (progress.status === 'failed') throw api.connection.failure(405, progress.details.message)
  if (progress.status === 'pending') throw api.connection.failure(405, 'the merge is still in progress')
}

export async function mergePull(api: GitHubApi, pull: PullRequest, merging: Merging): Promise<void> {
  const { number, base, mergeQueue } = pull
  const at = { ...api.at, pull_number: number }
  const { data } = await api.ask(api.octokit.request(`GET ${PULL}`, at))
  // A server without stacks has no such field, so GraphQL cannot be asked for it.
  const { stack, node_id: id } = data as { stack?: { base: { ref: string } } | null; node_id: string }
  if (stack && stack.base.ref !== base)
    throw new SpinneyError(
      'forge-refused',
      `#${number} is in a stack, and GitHub would also merge the pull requests below it.`,
      'Merge those first, or merge the whole stack on GitHub.',
    )
  if (stack) await mergeInBackground(api, pull, merging)
  else if (mergeQueue === 'required') await api.graph(ENQUEUE, { id, head: merging.head })
  else await api.ask(api.octokit.request(`PUT ${PULL}/merge`, { ...at, ...directMerge(merging) }))
}
