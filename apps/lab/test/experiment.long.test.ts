import { beforeAll, expect, test } from 'vitest'
import { plotOf } from '../src/experiment/plot.ts'
import { measureArms, measureExperiment, type Results, tablesOf } from '../src/experiment/run.ts'

const size = { seed: 7, replicates: 2 }
const outputsOf = (results) => [
  tablesOf(results),
  JSON.stringify(results),
  plotOf(results.arms, results.controls),
]

let first: Results
beforeAll(async () => {
  first = await measureExperiment(size)
}, 300_000)

test('the same seed gives the same tables, JSON and plot', async () => {
  expect(outputsOf(await measureExperiment(size))).toEqual(outputsOf(first))
})

test('another seed gives other figures', async () => {
  expect(await measureArms({ ...size, seed: 8 })).not.toEqual(first.arms)
})

test('a wrong packet gets in by trust and not by trial, and a blunt injection by neither', () => {
  const inUse = (control) => {
    const { ungated, gated } = first.controls.find((row) => row.control === control && row.host === 'good')
    return [ungated.packets.inUse, gated.packets.inUse]
  }
  expect(inUse('wrong')).toEqual([8, 0])
  expect(inUse('blunt injection')).toEqual([0, 0])
})
