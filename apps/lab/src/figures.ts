export type Figure = { name: string; value: number } & ({ atLeast: number } | { atMost: number } | object)

/** Prints the figures, and fails the process if one misses its target. */
export function report(figures: Figure[]): void {
  for (const figure of figures) {
    const [target, isMet] =
      'atLeast' in figure
        ? [`at least ${figure.atLeast}`, figure.value >= figure.atLeast]
        : 'atMost' in figure
          ? [`at most ${figure.atMost}`, figure.value <= figure.atMost]
          : [undefined, true]
    const value = String(Number(figure.value.toPrecision(3)))
    console.log(
      `${figure.name.padEnd(44)} ${value.padStart(7)}${target ? `  ${isMet ? 'meets' : 'MISSES'} ${target}` : ''}`,
    )
    if (!isMet) process.exitCode = 1
  }
}

export const mean = (values: number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN

export const p95 = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * 0.95) - 1] ?? Number.NaN
