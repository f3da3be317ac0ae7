// Windows takes a picture, not a number, and the main process has nothing that draws text.

export const ICON_SIDE = 32
const SCALE = 4
/** 1 to 9, then a plus sign, each three dots wide and five high. */
const GLYPHS = [
  '010110010010111',
  '111001111100111',
  '111001111001111',
  '101101111001001',
  '111100111001111',
  '111100111101111',
  '111001001001001',
  '111101111101111',
  '111101111001111',
  '000010111010000',
]
const [AMBER, DARK, CLEAR] = [
  [0x4a, 0xb4, 0xf0, 0xff],
  [0x11, 0x12, 0x0f, 0xff],
  [0, 0, 0, 0],
]

/** The count on a disc, as blue, green, red and alpha bytes. */
export function countBitmap(count: number): Buffer {
  const glyph = GLYPHS[Math.min(count, GLYPHS.length) - 1] ?? ''
  const middle = ICON_SIDE / 2
  const pixels = Array.from({ length: ICON_SIDE ** 2 }, (_pixel, index) => {
    const [x, y] = [(index % ICON_SIDE) - middle + 0.5, Math.floor(index / ICON_SIDE) - middle + 0.5]
    const [column, row] = [Math.floor(x / SCALE + 1.5), Math.floor(y / SCALE + 2.5)]
    if (column >= 0 && column < 3 && glyph[row * 3 + column] === '1') return DARK
    return Math.hypot(x, y) <= middle ? AMBER : CLEAR
  })
  return Buffer.from(pixels.flat())
}
