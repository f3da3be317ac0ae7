import { Component, type ReactNode } from 'react'
import { FailureNote } from './failure-note.tsx'

interface BoundaryProps {
  /** For children that hold the only way out. */
  around?: (note: ReactNode) => ReactNode
  children: ReactNode
}

/** Keeps a fault in one card or page from blanking the window. */
export class ErrorBoundary extends Component<BoundaryProps, { error: Error | null }> {
  override state = { error: null }

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error }
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children
    const retry = { label: 'Try again', run: () => this.setState({ error: null }) }
    const note = <FailureNote className="m-3" failure={this.state.error} actions={[retry]} />
    return this.props.around?.(note) ?? note
  }
}
