// Kept small, so that the host works on its answers while the rest of the window loads.
import { openWindow } from './shell/opening.ts'
import './styles/window.css'

const opened = openWindow()
void import('./draw.tsx').then(({ draw }) => draw(opened))
