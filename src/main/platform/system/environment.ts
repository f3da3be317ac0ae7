/** A process's variables. */
export type Environment = Record<string, string>
