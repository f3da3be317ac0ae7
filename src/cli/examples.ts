/** For `--help` and the reference, by the words that reach each command. */
export const EXAMPLES: Record<string, string[]> = {}
