export { logIn, type Line, type LoginDeps } from './login.ts'
export { SshQuestions } from './questions.ts'
export { needsUser, remoteCliCommand, type Target } from './ssh.ts'
