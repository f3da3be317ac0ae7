import { Component, type ReactNode } from 'react'
import { FailureNote } from './failure-note.tsx'

/** Keeps a fault in one card or page from blanking the window. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { error: Error | null }> {
  override state = { error: null }

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error }
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children
    const retry = { label: 'Try again', run: () => this.setState({ error: null }) }
    return <FailureNote className="m-3" failure={this.state.error} actions={[retry]} />
  }
}
