import { useEffect, useState } from 'react'
import { toFailure } from '../../../shared/errors.ts'
import type { Failure } from '../../../shared/failure.ts'
import type { Worktree } from '../../../shared/methods/worktrees.ts'
import { desktop } from '../../host/client.ts'
import { useIsConnected } from '../../host/machines.ts'
import { HERE, machineOf } from '../../host/places.ts'

interface Route {
  /** Before that, a page would be asked of the wrong machine's `localhost`. */
  isReady: boolean
  isUp: boolean
  failure?: Failure
}

/** Makes the worktree's own machine the `localhost` of its Browser card. */
export function useRoute(worktree: Worktree): Route {
  const machine = machineOf(worktree)
  const isUp = useIsConnected(machine)
  const [route, setRoute] = useState<Omit<Route, 'isUp'>>({ isReady: machine === HERE })
  useEffect(() => {
    if (machine === HERE || desktop.inBrowser) return
    desktop.routeBrowser(worktree.id, machine).then(
      () => setRoute({ isReady: true }),
      (error: unknown) => setRoute({ isReady: false, failure: toFailure(error) }),
    )
  }, [worktree.id, machine])
  return { ...route, isUp }
}
