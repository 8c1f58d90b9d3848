import type { Outages } from '../../context/outages.ts'
import type { Uses } from '../../context/services.ts'

/** A probe's verdict stands for this long. So does a failed write, since on a full disk a probe may fit where a lesson does not. */
const verdictLifeMs = 1000

/** A store that takes longer is of no use to a sender. */
const patienceMs = 2000

/** Says whether requests should come here. Anyone may ask, so all who do share one write a second. */
export class Readiness {
  readonly #services: Uses<'store' | 'log'>
  readonly #outages: Outages
  #probe: { verdict: Promise<boolean>; staleAtMs: number } | undefined
  #isDraining = false

  constructor(services: Uses<'store' | 'log'>, outages: Outages) {
    this.#services = services
    this.#outages = outages
  }

  drain(): void {
    this.#isDraining = true
  }

  async isReady(): Promise<boolean> {
    const isWilling = () => !this.#isDraining && this.#outages.sinceStoreFailedMs >= verdictLifeMs
    return isWilling() && (await this.#verdict()) && isWilling()
  }

  #verdict(): Promise<boolean> {
    if (this.#probe && performance.now() < this.#probe.staleAtMs) return this.#probe.verdict
    const { store, log } = this.#services
    const verdict = new Promise<boolean>((resolve) => {
      const timer = setTimeout(resolve, patienceMs, false)
      const conclude = (isWritable: boolean) => {
        clearTimeout(timer)
        resolve(isWritable)
        this.#probe = { verdict: Promise.resolve(isWritable), staleAtMs: performance.now() + verdictLifeMs }
      }
      store.probe().then(
        () => conclude(true),
        (err: unknown) => {
          log.error({ err }, 'the store cannot be written')
          conclude(false)
        },
      )
    })
    this.#probe = { verdict, staleAtMs: Number.POSITIVE_INFINITY }
    return verdict
  }
}
