// Another machine has no Electron, so the user's own takes its pictures, through the link.
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Loan } from '../../../shared/methods/link.ts'
import type { CapturedPage, PageToCapture, SentPage } from '../../../shared/page-capture.ts'
import type { Lender } from '../../platform/lender/index.ts'
import { abortable } from '../../platform/system/index.ts'
import { takePictures } from './browser.ts'

type Wanted = Extract<Loan, { want: 'pictures' }>['pages']

export async function borrowPictures(
  lender: Lender,
  pages: PageToCapture[],
  signal: AbortSignal,
): Promise<CapturedPage[]> {
  const wanted: Wanted = await Promise.all(
    pages.map(async ({ url, compare }) => ({
      url,
      earlier: compare && (await readFile(compare.with, 'base64')),
    })),
  )
  const loan = lender.borrow<SentPage[]>({ want: 'pictures', pages: wanted }, 'The browser')
  const sent = await abortable(loan, signal)
  return Promise.all(
    pages.map(async ({ file, compare }, index) => {
      const { picture, difference, ...captured } = sent[index]!
      if (picture) await writeFile(file, picture, 'base64')
      if (compare && difference) await writeFile(compare.file, difference, 'base64')
      return captured
    }),
  )
}

export async function lendPictures(wanted: Wanted, proxy: number, signal: AbortSignal): Promise<SentPage[]> {
  const folder = await mkdtemp(join(tmpdir(), 'spinney-pictures-'))
  const fileOf = (index: number, name: string): string => join(folder, `${index}-${name}.png`)
  try {
    const pages = await Promise.all(
      wanted.map(async ({ url, earlier }, index): Promise<PageToCapture> => {
        const page = { url, file: fileOf(index, 'page') }
        if (!earlier) return page
        await writeFile(fileOf(index, 'earlier'), earlier, 'base64')
        return { ...page, compare: { with: fileOf(index, 'earlier'), file: fileOf(index, 'difference') } }
      }),
    )
    const taken = await takePictures(pages, folder, signal, proxy)
    return await Promise.all(
      taken.map(async (captured, index) => ({
        ...captured,
        picture: captured.hasPicture ? await readFile(fileOf(index, 'page'), 'base64') : null,
        difference:
          captured.differentShare === null ? null : await readFile(fileOf(index, 'difference'), 'base64'),
      })),
    )
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}
