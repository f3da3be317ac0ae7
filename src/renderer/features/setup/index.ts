export { editSetup } from './detour.ts'
export { SetupEditor } from './setup-editor.tsx'
export { AskAgentButton } from './setup-proposal.tsx'
export { saveInPlace } from './team-save.tsx'
