import { CAPTURE_FLAG } from '../shared/page-capture.ts'
import { runDesktop } from './desktop/desktop.ts'
import { capturePages } from './desktop/page-capture.ts'

const captureJob = process.argv.find((word) => word.startsWith(CAPTURE_FLAG))?.slice(CAPTURE_FLAG.length)
if (captureJob) void capturePages(captureJob)
else runDesktop()
