/** The rest of a command line, which a Windows program splits back into exactly these arguments. */
export function windowsArguments(args: string[]): string {
  // Backslashes are doubled only before a quote, the closing one included.
  const quote = (word: string): string =>
    `"${word.replace(/(\\*)("|$)/g, (_all, slashes: string, mark: string) => slashes + slashes + (mark && '\\"'))}"`
  return args.map((word) => (/^[^\s"]+$/.test(word) ? word : quote(word))).join(' ')
}
