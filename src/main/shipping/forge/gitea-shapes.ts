// The parts of Gitea's answers that Spinney reads.
import type { RestPull } from './forge.ts'

type User = { login: string } | null

export interface Pull extends RestPull {
  number: number
  html_url: string
  title: string
  state: 'open' | 'closed'
  merged: boolean
  mergeable: boolean
  merge_commit_sha: string | null
  /** In the conversation. */
  comments: number
}

export interface Repository {
  full_name: string
  allow_merge_commits: boolean
  allow_squash_merge: boolean
  allow_rebase: boolean
  default_merge_style: string
}

export interface Branch {
  protected: boolean
  required_approvals: number
  enable_status_check: boolean
  /** Patterns. */
  status_check_contexts: string[] | null
}

export interface Review {
  id: number
  user: User
  state: string
  body: string
  dismissed: boolean
  comments_count: number
  html_url: string
  submitted_at: string
}

export interface Comment {
  id: number
  user: User
  body: string
  html_url: string
  created_at: string
}

export interface ReviewComment extends Comment {
  diff_hunk: string
  path: string
  position: number
  original_position: number
  resolver: User
}
