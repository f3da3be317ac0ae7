export { DatabaseCopies, type Copy, type Origin } from './copies.ts'
export { isOnThisMachine, isSameDatabase, LOOPBACK, sourceOf, type DatabaseSource } from './sources.ts'
export { copySqlite, isSqliteFile, withSidecars } from './sqlite.ts'
