export { clone } from './clone.ts'
export { listFolders } from './folders.ts'
export { Projects, type Move } from './projects.ts'
