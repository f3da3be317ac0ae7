export { addMachineAndProject, addProject, chooseProject, chooseProjectOn, removeProject } from './actions.ts'
export { FirstRun } from './first-run.tsx'
export { ProjectTrouble } from './project-trouble.tsx'
