import { useEffect, useState } from 'react'

/** Aborts when the component goes, as a dialog does on Cancel. */
export function useLeft(): AbortSignal {
  const [leaving] = useState(() => new AbortController())
  useEffect(() => () => leaving.abort(), [leaving])
  return leaving.signal
}
