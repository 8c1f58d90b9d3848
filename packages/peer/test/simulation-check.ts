import { expect } from 'vitest'
import { careerAt, simulatePeers } from './simulation.ts'

export async function checkSimulation({ seed, size, lessons: count }) {
  const world = await simulatePeers({ seed, size, dropRate: 0.2, repeatRate: 0.2, restartRate: 0.03 })
  const kept = []
  const overtaken = []
  for (let index = 0; index < count; index++) {
    kept.push(await world.publish(`kept ${index}`))
    // Retracted while it is still spreading.
    const doomed = await world.publish(`doomed ${index}`)
    await world.run(size * 2)
    await doomed.author.peer.retract(doomed.id)
    overtaken.push(doomed)
    await world.run(size)
  }
  await world.settle()

  for (const node of world.nodes) {
    for (const lesson of kept) {
      expect(await careerAt(node, lesson), node.name).toEqual(
        world.audienceOf(lesson).has(node) ? ['active'] : [],
      )
    }
    for (const lesson of overtaken)
      expect(['', 'rolled_back', 'active,rolled_back']).toContain((await careerAt(node, lesson)).join())
  }

  for (const { author, id } of kept) await author.peer.retract(id)
  await world.run(size * 6)
  await world.settle()
  for (const lesson of kept) {
    for (const node of world.audienceOf(lesson))
      expect(await careerAt(node, lesson), node.name).toEqual(['active', 'rolled_back'])
  }

  // A run in which little went wrong, or the limit never bit, would prove nothing.
  const { requests, dropped, repeated, late, restarts } = world.faults
  expect(Math.min(dropped, repeated) / requests).toBeGreaterThan(0.14)
  expect(Math.min(late, restarts)).toBeGreaterThan(0)
  const reach = kept.map((lesson) => world.audienceOf(lesson).size)
  expect(Math.max(...reach)).toBeGreaterThan(size / 4)
  expect(Math.min(...reach)).toBeLessThan(size)
  return { ...world.faults, reach }
}
