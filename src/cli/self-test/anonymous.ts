/** The first line of a failure, without any path, address or name, so that the report can be posted as it is. */
export function anonymous(message: string, names: string[]): string {
  const [line = ''] = message.split('\n')
  // A path may hold spaces, so all up to the next quote or colon goes with it.
  const pathless = line
    .replace(/(\b[A-Za-z]:[\\/]|\\\\|~?\/(?=\S)).*?(?=['"”`]|: |$)/g, '<path>')
    .replace(/\S+@\S+/g, '<address>')
  const unwanted = new Set(names.flatMap((name) => name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []))
  return pathless.replace(/[\p{L}\p{N}]+/gu, (word) => (unwanted.has(word.toLowerCase()) ? '<name>' : word))
}
