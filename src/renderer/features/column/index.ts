export { Column } from './column.tsx'
