import { useEffect, useRef, useState } from 'react'
import { toFailure } from '../../shared/errors.ts'
import type { Failure } from '../../shared/failure.ts'
import { toastFailure } from './toast.ts'

export interface Work {
  busy: boolean
  failure: Failure | null
  start: (job: () => Promise<unknown>) => void
  dismiss: () => void
}

/** Runs one job at a time, and holds its failure for a `FailureNote`. If the user has left by then, that is a toast. */
export function useWork(initialFailure: Failure | null = null): Work {
  const [busy, setBusy] = useState(false)
  const [failure, setFailure] = useState(initialFailure)
  const isShown = useRef(false)
  useEffect(() => {
    isShown.current = true
    return () => {
      isShown.current = false
    }
  }, [])
  return {
    busy,
    failure: failure?.code === 'cancelled' ? null : failure,
    dismiss: () => setFailure(null),
    start(job) {
      if (busy) return
      setBusy(true)
      setFailure(null)
      job()
        .catch((error: unknown) => (isShown.current ? setFailure(toFailure(error)) : toastFailure(error)))
        .finally(() => setBusy(false))
    },
  }
}
