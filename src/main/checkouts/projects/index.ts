export { Projects, type Move } from './projects.ts'
