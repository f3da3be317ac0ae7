import type { ClipboardEvent, DOMAttributes, DragEvent } from 'react'

/** Props for an element that takes dropped and pasted files before anything inside or around it does. */
export function takesFiles(onFiles: (files: File[]) => void): DOMAttributes<HTMLElement> {
  const take = (event: DragEvent | ClipboardEvent, { files }: DataTransfer): void => {
    if (files.length === 0) return
    event.preventDefault()
    event.stopPropagation()
    onFiles([...files])
  }
  return {
    onDragOver: allowFileDrop,
    onDropCapture: (event) => take(event, event.dataTransfer),
    onPasteCapture: (event) => take(event, event.clipboardData),
  }
}

export function allowFileDrop(event: DragEvent): void {
  if (event.dataTransfer.types.includes('Files')) event.preventDefault()
}
