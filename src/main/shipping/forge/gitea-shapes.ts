// The parts of Gitea's answers that Spinney reads.
import type { RestPull } from './forge.ts'

export type User = { login: string } | null

export interface Pull extends RestPull {
  number: number
  html_url: string
  title: string
  state: 'open' | 'closed'
  merged: boolean
  mergeable: boolean
  merge_commit_sha: string | null
}

export interface Repository {
  allow_merge_commits: boolean
  allow_squash_merge: boolean
  allow_rebase: boolean
  default_merge_style: string
}

export interface Branch {
  protected: boolean
  required_approvals: number
}

export interface Review {
  id: number
  user: User
  state: string
  body: string
  dismissed: boolean
  comments_count: number
}

export interface ReviewComment {
  id: number
  user: User
  body: string
  path: string
  position: number
  original_position: number
  resolver: User
}
