declare module 'jstat' {
  const jStat: {
    stdev(values: number[], isSample: boolean): number
    studentt: { inv(probability: number, degreesOfFreedom: number): number }
  }
  export default jStat
}
