export { addRepositoryAction, projectsBeside } from './actions.ts'
export type { ChosenRepositories } from './repository-fields.tsx'
export { onlyIn, RepositoryFields, useSetsOf } from './repository-fields.tsx'
export { AbsentMember, RepositoryTabs, useMemberCommands } from './repository-tabs.tsx'
