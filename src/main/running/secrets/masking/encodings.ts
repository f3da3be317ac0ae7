// The ways in which programs commonly print a value. Masking cannot know them all.

/** A shorter line of a multi-line key, a lone brace say, would hide ordinary output. */
const SHORTEST_LINE = 12

function base64Forms(bytes: Buffer): string[] {
  return [0, 1, 2].flatMap((offset) => {
    const padded = Buffer.concat([Buffer.alloc(offset), bytes]).toString('base64')
    // The characters at each end also depend on the bytes around the value.
    const first = Math.ceil((offset * 8) / 6)
    const inner = padded.slice(first, Math.floor(((offset + bytes.length) * 8) / 6))
    const forms = [inner, padded.slice(first), padded.slice(first).replace(/=+$/, '')]
    return [...forms, ...forms.map((form) => form.replaceAll('+', '-').replaceAll('/', '_'))]
  })
}

function urlForms(value: string): string[] {
  const percent = (text: string): string =>
    Buffer.from(text).toString('hex').toUpperCase().replace(/../g, '%$&')
  // Libraries disagree about which punctuation needs no escape.
  const escaped = [
    /[^\w.~-]/gu,
    /[^\w.~/-]/gu,
    /[^\w.*-]/gu,
    /[^\w.~!*'()-]/gu,
    /[^\w.~!*'();/?:@&=+$,#-]/gu,
    /./gsu,
  ]
  return escaped
    .map((characters) => value.replace(characters, percent))
    .flatMap((form) => [form, form.replaceAll('%20', '+')])
    .flatMap((form) => [form, form.replace(/%../g, (escape) => escape.toLowerCase())])
}

function jsonForms(value: string): string[] {
  const plain = JSON.stringify(value).slice(1, -1)
  const unit = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  return [plain, JSON.stringify(plain).slice(1, -1), plain.replace(/[<>&]/g, unit)]
    .flatMap((form) => [form, form.replace(/[^ -~]/g, unit)])
    .flatMap((form) => [form, form.replaceAll('/', '\\/')])
    .flatMap((form) => [form, form.replace(/(?<=\\u)..../g, (digits) => digits.toUpperCase())])
}

export function encodingsOf(value: string): Buffer[] {
  const bytes = Buffer.from(value)
  const hex = bytes.toString('hex')
  const lines = value.split('\n').filter((line) => line.trim().length >= SHORTEST_LINE)
  const forms = [
    value,
    ...lines,
    hex,
    hex.toUpperCase(),
    ...base64Forms(bytes),
    ...urlForms(value),
    ...jsonForms(value),
  ]
  return [
    ...[...new Set(forms)].map((form) => Buffer.from(form)),
    Buffer.from(value, 'utf16le').subarray(0, -1),
  ]
}
