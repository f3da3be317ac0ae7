/** Two characters for each name, which differ between names wherever their letters allow. */
export function initialsOf(names: string[]): string[] {
  const taken = new Set<string>()
  return names.map((name, index) => {
    const [first = '', ...rest] = [...(name.replace(/^[^\p{L}\p{N}]+/u, '') || name)]
    const starts = [...rest.join('').matchAll(/(?<=[^\p{L}\p{N}])[\p{L}\p{N}]|(?<=\p{Ll})\p{Lu}/gu)]
    const seconds = [
      ...starts.map(([letter]) => letter.toUpperCase()),
      ...rest.filter((letter) => /[\p{L}\p{N}]/u.test(letter)),
    ]
    const choices = (seconds.length > 0 ? seconds : ['']).map((second) => first.toUpperCase() + second)
    const initials =
      choices.find((each) => !taken.has(each.toLowerCase())) ?? first.toUpperCase() + (index + 1)
    taken.add(initials.toLowerCase())
    return initials
  })
}
