import { useState } from 'react'
import type { Dossier } from '../../../shared/methods/evidence.ts'
import { useHost } from '../../host/queries.ts'

interface ShownDossier {
  dossier: Dossier | undefined
  error: Error | null
  /** It is from an earlier visit and known to be out of date, so a decision on it would be refused. */
  isLeftOver: boolean
}

export function useDossier(worktreeId: string): ShownDossier {
  const { data: dossier, error, isFetching, isFetchedAfterMount } = useHost('evidence.get', { worktreeId })
  const [cameOutOfDate] = useState(isFetching)
  return { dossier, error, isLeftOver: cameOutOfDate && isFetching && !isFetchedAfterMount }
}
