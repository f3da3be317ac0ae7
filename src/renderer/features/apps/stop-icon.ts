import { createLucideIcon } from 'lucide-react'

/** Filled, since an outlined square reads as a checkbox. */
export const StopIcon = createLucideIcon('stop', [
  ['rect', { key: 'square', x: '5', y: '5', width: '14', height: '14', rx: '2', fill: 'currentColor' }],
])
