import { expect, onTestFinished } from 'vitest'
import { type Answer, ask } from './ask.ts'
import { ruleOn, stepOf } from './latitude.ts'
import { CORE_CONSTRAINT } from './messages.ts'
import { type PeerName, type Settings, serve } from './peers.ts'
import { defuse } from './phrases.ts'
import { requests } from './requests.ts'

const coreConstraints = [CORE_CONSTRAINT]
export const OPEN: Settings = {}
export const KEYED: Settings = { signKey: 'cl\u00e9', coreConstraints }
export const WINDOWED: Settings = { replayWindowSeconds: 900, coreConstraints }
export const GUARDED: Settings = { ...KEYED, ...WINDOWED }

/** Step 9 gives no answer of its own, and shows in those of step 11. */
const ANSWERING_STEPS = Array.from({ length: 22 }, (_, index) => index + 1).filter((step) => step !== 9)

interface Run {
  seed: string
  settings: Settings[]
  messagesEach: number
  /** The fewest messages that each step of the order of checks must answer, over all the settings. */
  leastPerStep: number
}

/** Sends the same requests to both receivers, fails on a difference that has no latitude, and returns counts. */
export async function compareReceivers({ seed, settings, messagesEach, leastPerStep }: Run) {
  const rulings: Record<string, number> = {}
  const steps: Record<number, number> = {}
  const disagreements: string[] = []
  async function compareUnder(setting: Settings, index: number) {
    for await (const { serial, request, answers } of exchanges(`${seed} ${index}`, setting, messagesEach)) {
      const ruling = ruleOn(request.message, answers)
      const step = stepOf(answers.second)
      rulings[ruling] = (rulings[ruling] ?? 0) + 1
      steps[step] = (steps[step] ?? 0) + 1
      if (ruling !== 'disagree') continue
      const { message: _, body, ...head } = request
      disagreements.push(
        `seed "${seed}", message ${serial} under ${JSON.stringify(setting)} ${JSON.stringify(head)}
        ${body}\nreference: ${shown(answers.reference)}\nsecond: ${shown(answers.second)}`,
      )
    }
  }
  await Promise.all(settings.map(compareUnder))
  expect(disagreements.length, disagreements.slice(0, 10).join('\n\n')).toBe(0)
  const starved = ANSWERING_STEPS.filter((step) => (steps[step] ?? 0) < leastPerStep)
  expect(starved, `steps that too few messages reached, of ${JSON.stringify(steps)}`).toEqual([])
  return { rulings, steps }
}

const shown = ({ prefix: _, ...answer }: Answer) => JSON.stringify(answer)

async function* exchanges(seed: string, settings: Settings, count: number) {
  const start = async (name: PeerName) => {
    const { url, stop } = await serve(name, settings)
    onTestFinished(async () => void (await stop()))
    return url
  }
  const [referenceUrl, secondUrl, unscreenedUrl] = await Promise.all([
    start('reference'),
    start('second'),
    start('second'),
  ])
  const now = Math.floor(Date.now() / 1000)
  const real = requests(seed, settings, now, (directive) => directive)
  const defused = requests(seed, settings, now, defuse)
  for (let serial = 0; serial < count; serial++) {
    const request = real.next().value
    const [reference, second, unscreened] = await Promise.all([
      ask(referenceUrl, request),
      ask(secondUrl, request),
      ask(unscreenedUrl, defused.next().value),
    ])
    const answers = { reference, second, unscreened }
    if (second.prefix !== 'content_policy') expect(unscreened.prefix, 'the defused run').toBe(second.prefix)
    yield { serial, request, answers }
  }
}
