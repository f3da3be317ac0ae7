import type { ReactNode } from 'react'

export function AccountSettings(): ReactNode {
  return null
}
