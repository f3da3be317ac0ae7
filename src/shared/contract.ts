// Every method of the host. The window's client, the CLI's calls and the MCP tools all come from this table.
import type { z } from 'zod'
import type { ItemOf } from './method.ts'
import { agentMethods } from './methods/agents.ts'
import { appMethods } from './methods/apps.ts'
import { memberMethods, setMethods } from './methods/bundles.ts'
import { cleanupMethods } from './methods/cleanup.ts'
import { conflictMethods } from './methods/conflicts.ts'
import { evidenceMethods } from './methods/evidence.ts'
import { fileMethods } from './methods/files.ts'
import { forgeMethods } from './methods/forge.ts'
import { groupMethods } from './methods/groups.ts'
import { handOverMethods } from './methods/hand-over.ts'
import { heavyMethods } from './methods/heavy.ts'
import { hostMethods } from './methods/host.ts'
import { inboxMethods } from './methods/inbox.ts'
import { landingMethods } from './methods/landing.ts'
import { linkMethods, missedNewsMethods } from './methods/link.ts'
import { machinesMethods } from './methods/machines.ts'
import { machineMethods } from './methods/machine.ts'
import { finishingMethods, mergeMethods } from './methods/merge.ts'
import { notificationMethods } from './methods/notifications.ts'
import { projectMethods } from './methods/projects.ts'
import { promptMethods } from './methods/prompts.ts'
import { reviewMethods } from './methods/review.ts'
import { secondOpinionMethods } from './methods/second-opinion.ts'
import { secretMethods } from './methods/secrets.ts'
import { servingMethods } from './methods/serving.ts'
import { settingsMethods } from './methods/settings.ts'
import { setupMethods } from './methods/setup.ts'
import { spareMethods } from './methods/spares.ts'
import { stackMethods } from './methods/stacks.ts'
import { terminalMethods } from './methods/terminals.ts'
import { threadMethods } from './methods/threads.ts'
import { browserMethods, proposalMethods } from './methods/tools.ts'
import { usageMethods } from './methods/usage.ts'
import { waitingMethods } from './methods/waiting.ts'
import { creationMethods, environmentMethods, worktreeMethods } from './methods/worktrees.ts'
import type { CallOptions } from './peer.ts'
import type { Scoped } from './scope.ts'

const methods = {
  ...agentMethods,
  ...appMethods,
  ...browserMethods,
  ...cleanupMethods,
  ...conflictMethods,
  ...creationMethods,
  ...environmentMethods,
  ...evidenceMethods,
  ...fileMethods,
  ...forgeMethods,
  ...groupMethods,
  ...handOverMethods,
  ...heavyMethods,
  ...hostMethods,
  ...inboxMethods,
  ...landingMethods,
  ...linkMethods,
  ...machineMethods,
  ...machinesMethods,
  ...missedNewsMethods,
  ...memberMethods,
  ...mergeMethods,
  ...finishingMethods,
  ...notificationMethods,
  ...projectMethods,
  ...promptMethods,
  ...proposalMethods,
  ...reviewMethods,
  ...secondOpinionMethods,
  ...secretMethods,
  ...servingMethods,
  ...setMethods,
  ...settingsMethods,
  ...setupMethods,
  ...spareMethods,
  ...stackMethods,
  ...terminalMethods,
  ...threadMethods,
  ...usageMethods,
  ...waitingMethods,
  ...worktreeMethods,
}

export const contract = methods satisfies Scoped<typeof methods>

export type Contract = typeof contract
export type MethodName = keyof Contract
export type Topic = MethodName extends `${infer Prefix}.${string}` ? Prefix : never
export type Input<Name extends MethodName> = z.input<Contract[Name]['input']>
export type Output<Name extends MethodName> = z.output<Contract[Name]['output']>
export type Item<Name extends MethodName> = ItemOf<Contract[Name]>

export type Call = <Name extends MethodName>(
  method: Name,
  input: Input<Name>,
  options?: CallOptions<Item<Name>>,
) => Promise<Output<Name>>
