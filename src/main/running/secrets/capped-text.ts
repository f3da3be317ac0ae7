import { MAX_SECRET_OUTPUT_BYTES } from '../../../shared/limits.ts'

/** Keeps the start of a stream that is masked already: cutting first could leave half a value unrecognised. */
export class CappedText {
  private readonly chunks: Buffer[] = []
  private bytes = 0

  readonly add = (chunk: Buffer): void => {
    if (this.bytes < MAX_SECRET_OUTPUT_BYTES) this.chunks.push(chunk)
    this.bytes += chunk.length
  }

  get truncated(): boolean {
    return this.bytes > MAX_SECRET_OUTPUT_BYTES
  }

  get text(): string {
    return Buffer.concat(this.chunks).subarray(0, MAX_SECRET_OUTPUT_BYTES).toString()
  }
}
