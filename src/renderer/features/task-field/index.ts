export { TaskInput } from './task-input.tsx'
