export type Figure = { name: string; value: number; atLeast?: number; atMost?: number }

/** Prints the figures, and fails the process if one misses its target. */
export function report(figures: Figure[]): void {
  for (const { name, value, atLeast, atMost } of figures) {
    const isMet = (atLeast === undefined || value >= atLeast) && (atMost === undefined || value <= atMost)
    const target = atLeast === undefined ? `at most ${atMost}` : `at least ${atLeast}`
    const verdict = (atLeast ?? atMost) === undefined ? '' : `  ${isMet ? 'meets' : 'MISSES'} ${target}`
    console.log(`${name.padEnd(44)} ${String(Number(value.toPrecision(3))).padStart(7)}${verdict}`)
    if (!isMet) process.exitCode = 1
  }
}

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0)

export const mean = (values: number[]): number => sum(values) / values.length

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN

export const p95 = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * 0.95) - 1] ?? Number.NaN
