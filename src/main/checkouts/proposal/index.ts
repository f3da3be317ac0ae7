export { launchesOf, withArguments } from './node-scripts.ts'
export { proposeSetup } from './propose.ts'
export { Repository } from './repository.ts'
export { serverFor } from './servers.ts'
