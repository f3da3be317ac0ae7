import { useQueries } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { useShallow } from 'zustand/shallow'
import { call } from '../../host/client.ts'
import { knownProjects } from '../../host/projects.ts'
import { hostQuery } from '../../host/queries.ts'
import { saveView, useViews } from '../../host/views.ts'
import { describeDraft, hasProposal, ProposedSetup } from './proposed-setup.tsx'

export const nameOfProject = (projectId: string): string | undefined =>
  knownProjects().find(({ id }) => id === projectId)?.name

interface OtherProposals {
  fields: ReactNode
  /** Saves those that are accepted. False if one has yet to be shown, since saving approves it. */
  save: () => Promise<boolean>
}

/** A setup for each of a new task's other repositories that has none. */
export function useOtherProposals(projectIds: string[]): OtherProposals {
  const keyOf = (projectId: string): string => `proposal-declined:${projectId}`
  const declined = useViews(useShallow((views) => projectIds.filter((id) => views[keyOf(id)])))
  const setups = useQueries({
    queries: projectIds.map((projectId) => hostQuery('setup.show', { projectId })),
  })
  const lacking = projectIds.filter((_id, index) => setups[index]?.data?.source === null)
  const answers = useQueries({
    queries: lacking.map((projectId) => hostQuery('setup.propose', { projectId })),
  })
  const shown = lacking.flatMap((projectId, index) => {
    const proposal = answers[index]?.data
    return proposal && describeDraft(proposal.draft).length > 0 ? [{ projectId, proposal }] : []
  })

  async function save(): Promise<boolean> {
    const wanted = projectIds.filter((id) => !declined.includes(id))
    for (const projectId of wanted.filter((id) => !shown.some((each) => each.projectId === id)))
      if (await hasProposal(projectId)) return false
    for (const { projectId, proposal } of shown.filter((each) => wanted.includes(each.projectId)))
      await call('setup.save', { projectId, draft: proposal.draft, where: 'local' })
    return true
  }

  const fields = shown.map(({ projectId, proposal }) => (
    <ProposedSetup
      key={projectId}
      name={nameOfProject(projectId)}
      proposal={proposal}
      accepted={!declined.includes(projectId)}
      onAccept={(accepted) => saveView(keyOf(projectId), accepted ? '' : 'yes')}
    />
  ))
  return { fields, save }
}
