import { useLayoutEffect, useRef, type RefObject } from 'react'

/** The newest value, for a listener that outlives the render that made it. */
export function useLatest<Value>(value: Value): RefObject<Value> {
  const latest = useRef(value)
  useLayoutEffect(() => {
    latest.current = value
  })
  return latest
}
