import { App } from './shell/app.tsx'
import { mount } from './shell/mount.tsx'

export const draw = (opened: Promise<void>): Promise<void> => mount(opened, <App />)
