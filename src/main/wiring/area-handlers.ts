import type { Handlers } from '../../shared/method.ts'
import type { agentMethods } from '../../shared/methods/agents.ts'
import type { appMethods } from '../../shared/methods/apps.ts'
import { memberMethods, setMethods } from '../../shared/methods/bundles.ts'
import type { cleanupMethods } from '../../shared/methods/cleanup.ts'
import type { conflictMethods } from '../../shared/methods/conflicts.ts'
import type { evidenceMethods } from '../../shared/methods/evidence.ts'
import type { fileMethods } from '../../shared/methods/files.ts'
import type { forgeMethods } from '../../shared/methods/forge.ts'
import type { groupMethods } from '../../shared/methods/groups.ts'
import type { handOverMethods } from '../../shared/methods/hand-over.ts'
import type { heavyMethods } from '../../shared/methods/heavy.ts'
import type { inboxMethods } from '../../shared/methods/inbox.ts'
import type { landingMethods } from '../../shared/methods/landing.ts'
import type { linkMethods, missedNewsMethods } from '../../shared/methods/link.ts'
import type { machinesMethods } from '../../shared/methods/machines.ts'
import type { machineMethods } from '../../shared/methods/machine.ts'
import type { finishingMethods, mergeMethods } from '../../shared/methods/merge.ts'
import type { notificationMethods } from '../../shared/methods/notifications.ts'
import type { projectMethods } from '../../shared/methods/projects.ts'
import type { promptMethods } from '../../shared/methods/prompts.ts'
import type { reviewMethods } from '../../shared/methods/review.ts'
import type { secondOpinionMethods } from '../../shared/methods/second-opinion.ts'
import type { secretMethods } from '../../shared/methods/secrets.ts'
import type { servingMethods } from '../../shared/methods/serving.ts'
import type { settingsMethods } from '../../shared/methods/settings.ts'
import type { setupMethods } from '../../shared/methods/setup.ts'
import type { spareMethods } from '../../shared/methods/spares.ts'
import type { stackMethods } from '../../shared/methods/stacks.ts'
import type { terminalMethods } from '../../shared/methods/terminals.ts'
import type { threadMethods } from '../../shared/methods/threads.ts'
import type { browserMethods, proposalMethods } from '../../shared/methods/tools.ts'
import type { usageMethods } from '../../shared/methods/usage.ts'
import type { waitingMethods } from '../../shared/methods/waiting.ts'
import type { creationMethods, environmentMethods, worktreeMethods } from '../../shared/methods/worktrees.ts'

/** Which area answers which methods. */
interface MethodsOf {
  checkouts: typeof settingsMethods &
    typeof projectMethods &
    typeof worktreeMethods &
    typeof environmentMethods &
    typeof terminalMethods &
    typeof fileMethods &
    typeof spareMethods &
    typeof setMethods &
    Omit<typeof setupMethods, 'setup.verify'>
  running: typeof agentMethods &
    typeof inboxMethods &
    typeof browserMethods &
    typeof usageMethods &
    typeof waitingMethods &
    typeof secretMethods &
    typeof appMethods &
    typeof heavyMethods &
    typeof machineMethods
  shipping: typeof reviewMethods &
    typeof mergeMethods &
    typeof stackMethods &
    typeof forgeMethods &
    typeof conflictMethods
  lifecycle: typeof creationMethods &
    typeof finishingMethods &
    typeof memberMethods &
    typeof landingMethods &
    typeof evidenceMethods &
    typeof cleanupMethods &
    typeof proposalMethods &
    Pick<typeof setupMethods, 'setup.verify'>
  planning: typeof threadMethods &
    typeof groupMethods &
    typeof handOverMethods &
    typeof promptMethods &
    typeof secondOpinionMethods
  remote: typeof machinesMethods &
    typeof linkMethods &
    typeof missedNewsMethods &
    typeof servingMethods &
    typeof notificationMethods
}

export type HandlersOf<Area extends keyof MethodsOf> = Handlers<MethodsOf[Area]>
