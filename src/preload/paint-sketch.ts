import { ipcRenderer } from 'electron'
import { CHANNELS } from '../shared/desktop.ts'
import { SKETCH_ID, type Shape } from '../shared/sketch.ts'

function paint(shapes: Shape[]): void {
  const sketch = document.createElement('div')
  Object.assign(sketch, { id: SKETCH_ID, inert: true, ariaHidden: 'true' })
  sketch.style.cssText = 'position: fixed; inset: 0; overflow: hidden; font-family: system-ui'
  for (const { style, text } of shapes) {
    const element = sketch.appendChild(document.createElement('div'))
    element.style.cssText =
      'position: absolute; box-sizing: border-box; overflow: hidden; white-space: nowrap'
    for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value)
    element.textContent = text
  }
  document.body.append(sketch)
}

/** Here, because the page's own scripts take longer to arrive than this takes to paint. */
export function paintSketch(): void {
  const shapes = ipcRenderer.sendSync(CHANNELS.sketch) as Shape[]
  if (shapes.length > 0) document.addEventListener('readystatechange', () => paint(shapes), { once: true })
}
