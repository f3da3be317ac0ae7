import type { Methods } from '../method.ts'

export const forgeMethods = {} satisfies Methods
