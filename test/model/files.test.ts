import { execFileSync } from 'node:child_process'
import { testThePromise } from './promise.ts'

testThePromise('files', execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim())
