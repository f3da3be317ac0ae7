export { Ports, type PortWindow } from './ports.ts'
export { isAnswering, isPortFree } from './probe.ts'
export { windowsIn } from './range.ts'
