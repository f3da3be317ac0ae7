import { useEffect } from 'react'
import type { Shape } from '../../shared/sketch.ts'
import { usePage } from '../features/navigation/index.ts'
import { useTheme } from '../features/settings/index.ts'
import { desktop } from '../host/client.ts'
import { useViews } from '../host/views.ts'

const SAVE_AFTER_MS = 1000
/** The sketch has only the system's font. */
const WIDER_FONT = 1.2
const FRAMES =
  'body, nav [aria-current], main > [aria-hidden=false] .dv-groupview, div:has(> div > [data-row])'
const NAMES = 'nav [data-text], header h1, [data-row]'
const OF_FRAMES = ['background-color', 'border', 'border-radius']
const OF_NAMES = ['color', 'font-size', 'font-weight', 'line-height']

function shapesOf(selector: string, properties: string[], textOf: (element: HTMLElement) => string): Shape[] {
  return [...document.querySelectorAll<HTMLElement>(selector)].map((element) => {
    const { left, top, width: tight, height } = element.getBoundingClientRect()
    const text = textOf(element)
    const width = text ? tight * WIDER_FONT : tight
    const place = Object.entries({ left, top, width, height }).map(([name, pixels]) => [name, `${pixels}px`])
    const looks = getComputedStyle(element)
    const style = Object.fromEntries([
      ...place,
      ...properties.map((name) => [name, looks.getPropertyValue(name)]),
    ])
    return { style, text }
  })
}

/** Keeps the outline of the open board for the next start. */
export function useSketch(): void {
  const theme = useTheme()
  useEffect(() => {
    if (desktop.inBrowser) return
    const { saveSketch } = desktop
    let [saved, timer] = ['', 0]
    function save(): void {
      // The board under a page cannot be measured, and an earlier sketch may be of another theme or size.
      const isCovered = usePage.getState().page !== null
      const names = shapesOf(NAMES, OF_NAMES, ({ dataset, textContent }) => dataset.text ?? textContent)
      const shapes = JSON.stringify(isCovered ? [] : [...shapesOf(FRAMES, OF_FRAMES, () => ''), ...names])
      if (shapes !== saved) void saveSketch(shapes)
      saved = shapes
    }
    function saveSoon(): void {
      clearTimeout(timer)
      timer = window.setTimeout(save, SAVE_AFTER_MS)
    }
    saveSoon()
    const listening = new AbortController()
    window.addEventListener('resize', saveSoon, listening)
    window.addEventListener('beforeunload', save, listening)
    const stops = [useViews.subscribe(saveSoon), usePage.subscribe(saveSoon)]
    return () => {
      clearTimeout(timer)
      listening.abort()
      for (const stop of stops) stop()
    }
  }, [theme])
}
