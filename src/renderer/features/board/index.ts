export { AddCardMenu } from './add-card-menu.tsx'
export { Boards } from './boards.tsx'
