import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { Mask } from '../src/main/running/secrets/masking/masker.ts'
import { median, report, timed } from './report.ts'
import { ROOT } from './scene.ts'

const MEGABYTES = 50
const CHUNK = 65_536

export async function benchMasking(): Promise<void> {
  const text = Buffer.alloc(MEGABYTES * 1e6, readFileSync(join(ROOT, 'package-lock.json')))
  const values = Object.fromEntries(
    ['A', 'B', 'C', 'D', 'E'].map((name) => [name, createHash('sha256').update(name).digest('base64')]),
  )
  const [masking, zipping] = [[] as number[], [] as number[]]
  for (let round = 0; round < 3; round++) {
    const masker = new Mask(values).masker()
    masking.push(
      await timed(() => {
        for (let start = 0; start < text.length; start += CHUNK)
          masker.write(text.subarray(start, start + CHUNK))
      }),
    )
    zipping.push(await timed(() => gzipSync(text)))
  }
  const time = median(masking)
  report(
    'Masking five keys, against gzip’s time',
    `${(time / median(zipping)).toFixed(2)} × (${((MEGABYTES * 1000) / time).toFixed(0)} MB/s)`,
    'None',
    null,
  )
}
