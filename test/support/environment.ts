import { afterAll } from 'vitest'
import { isolatedEnvironment, removeFolders, temporaryFolder } from './sandbox.ts'

// No test may see the developer's Git config, keys or agents.
const isolated = isolatedEnvironment(temporaryFolder())
for (const name of Object.keys(process.env)) if (!name.startsWith('VITEST')) delete process.env[name]
Object.assign(process.env, isolated)

afterAll(removeFolders)
