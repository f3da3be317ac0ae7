export { PathLabel, StatusMark } from './file-labels.tsx'
export { FilePreview } from './file-preview.tsx'
export { filesCard } from './files-card.tsx'
export { openFile, openFileByName } from './open-file.tsx'
