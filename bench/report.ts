export function percentile(values: number[], share: number): number {
  return (
    values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? NaN
  )
}

export const median = (values: number[]): number => percentile(values, 0.5)

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** One line of the table in docs/performance.md. */
export function report(measure: string, result: string, target: string, met: boolean | null): void {
  console.log(`| ${measure} | ${result} | ${target}${met === false ? ', **missed**' : ''} |`)
}

export function reportRatio(
  measure: string,
  own: number,
  baseline: number,
  unit: string,
  target: number,
): void {
  const figure = (value: number): string => `${value.toFixed(value < 20 ? 1 : 0)} ${unit}`
  const ratio = own / baseline
  report(
    measure,
    `${ratio.toFixed(2)} × (${figure(own)} against ${figure(baseline)})`,
    `${target} ×`,
    ratio <= target,
  )
}
