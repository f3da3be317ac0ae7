import { App } from './shell/app.tsx'
import { mount } from './shell/mount.tsx'
import { openWindow } from './shell/opening.ts'
import './styles/window.css'

void mount(openWindow(), <App />)
