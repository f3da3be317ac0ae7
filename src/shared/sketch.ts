// The outline of the last board, which the window paints while its code and its host start. It holds frames and
// names, and no status or content: those may have changed, or be private.

export interface Shape {
  /** CSS properties, by their names in a style sheet. */
  style: Record<string, string>
  text: string
}

export const SKETCH_ID = 'sketch'
