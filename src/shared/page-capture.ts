// Between the host and the browser process that it starts to take pictures of pages.

/** Its value is the path of a JSON file with a `CaptureJob`. */
export const CAPTURE_FLAG = '--capture-pages='
/** For one page, from the request until its picture. A dev server may first have to compile it. */
export const PAGE_LIMIT_MS = 60_000

export interface PageToCapture {
  url: string
  /** Where to write its picture. */
  file: string
  /** An earlier picture, and where to write how this one differs from it. */
  compare?: { with: string; file: string }
}

export interface CaptureJob {
  pages: PageToCapture[]
  /** The port of a SOCKS proxy that stands for `localhost`, when the pages are another machine's. */
  proxy?: number
  /** For the browser's own files. */
  profile: string
  /** Gets a list of `CapturedPage`, in the same order. */
  resultFile: string
}

/** The pictures themselves, as base64, for a page that the user's own machine has captured for another. */
export interface SentPage extends CapturedPage {
  picture: string | null
  difference: string | null
}

export interface CapturedPage {
  status: number | null
  hasPicture: boolean
  /** It is of one colour. */
  blank: boolean
  errors: string[]
  /** Of the pixels, from 0 to 1. */
  differentShare: number | null
}
