/** Electron's `fs` takes an `.asar` file for a folder, and a project's dependencies may hold one. Each thread must call this. */
export function treatArchivesAsFiles(): void {
  Object.assign(process, { noAsar: true })
}
