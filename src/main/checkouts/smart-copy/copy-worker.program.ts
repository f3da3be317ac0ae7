import { parentPort } from 'node:worker_threads'
import { treatArchivesAsFiles } from '../../platform/system/index.ts'
import { findStale, pruneStale } from './check-copy.ts'
import { copyBatch, finishFolders } from './copy-batch.ts'
import { probeMethod } from './copy-file.ts'
import type { JobAnswer, JobName, Jobs } from './jobs.ts'

const work: { [Name in JobName]: (input: Jobs[Name]['input']) => Jobs[Name]['output'] } = {
  probe: ({ source, target }) => probeMethod(source, target),
  copy: copyBatch,
  finish: finishFolders,
  check: findStale,
  prune: pruneStale,
}

function answer<Name extends JobName>(name: Name, input: Jobs[Name]['input']): JobAnswer {
  try {
    return { output: work[name](input) }
  } catch (error) {
    // A cloned error would lose its code.
    const { message, code } = error as NodeJS.ErrnoException
    return { error: { message, code } }
  }
}

treatArchivesAsFiles()
parentPort?.on('message', ({ name, input }: { name: JobName; input: Jobs[JobName]['input'] }) =>
  parentPort?.postMessage(answer(name, input)),
)
