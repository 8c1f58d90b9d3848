import { setTimeout as sleep } from 'node:timers/promises'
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
    const probe = store.probe().then(
      () => true,
      (err: unknown) => {
        log.error({ err }, 'the store cannot be written')
        return false
      },
    )
    probe.then(() => {
      this.#probe = { verdict: probe, staleAtMs: performance.now() + verdictLifeMs }
    })
    const verdict = Promise.race([probe, sleep(patienceMs, false, { ref: false })])
    this.#probe = { verdict, staleAtMs: Number.POSITIVE_INFINITY }
    return verdict
  }
}
