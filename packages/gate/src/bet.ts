// Low stakes win on a small gain in much noise, high ones on a clear gain. None is 1, so no loss is final.
const stakes = [0.2, 0.4, 0.6, 0.8, 0.95]

/**
 * Bets that outcomes in [-1, 1] average more than a margin, with one unit of wealth split evenly over the stakes.
 * If they do not, the wealth is a non-negative supermartingale, and by Ville's inequality the chance that it
 * ever reaches W is at most 1/W. That is why a test may look after every outcome and stop when it likes.
 */
export class Bet {
  readonly #margin: number
  readonly #accounts = stakes.map((stake) => ({ stake, logWealth: 0 }))

  constructor(margin = 0) {
    this.#margin = margin
  }

  settle(outcome: number, { times = 1, margin = this.#margin } = {}): void {
    // The payoff is scaled so that the worst outcome loses exactly the stake.
    const payoff = (outcome - margin) / (1 + margin)
    for (const account of this.#accounts) account.logWealth += times * Math.log1p(account.stake * payoff)
  }

  get wealth(): number {
    return this.#accounts.reduce((sum, { logWealth }) => sum + Math.exp(logWealth), 0) / stakes.length
  }
}
