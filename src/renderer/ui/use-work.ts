import { useState } from 'react'
import { toFailure } from '../../shared/errors.ts'
import type { Failure } from '../../shared/failure.ts'

export interface Work {
  busy: boolean
  failure: Failure | null
  start: (job: () => Promise<unknown>) => void
  dismiss: () => void
}

/** Runs one job at a time, and holds its failure for a `FailureNote`. */
export function useWork(initialFailure: Failure | null = null): Work {
  const [busy, setBusy] = useState(false)
  const [failure, setFailure] = useState(initialFailure)
  return {
    busy,
    failure: failure?.code === 'cancelled' ? null : failure,
    dismiss: () => setFailure(null),
    start(job) {
      if (busy) return
      setBusy(true)
      setFailure(null)
      job()
        .catch((error: unknown) => setFailure(toFailure(error)))
        .finally(() => setBusy(false))
    },
  }
}
