import { create } from 'zustand'
import type { Machine } from '../../shared/methods/machines.ts'

export const useMachineStore = create<{ all: Machine[] }>(() => ({ all: [] }))
