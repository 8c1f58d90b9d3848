import { type ArmName, budget, type ControlName, thresholds } from './design.ts'
import type { ArmSummary, ControlSummary, Costs } from './summary.ts'

export type RuleResult = { rule: string; isMet: boolean }

const { minGain, maxExtraTokenRatio, maxUselessInUse } = thresholds

/** Adds up the tokens that are spent on learning rather than on the task. */
export const extraTokens = ({ lessonTokens, gateTokens }: Costs): number => lessonTokens + gateTokens

export function armNamed(arms: ArmSummary[], name: ArmName): ArmSummary {
  const found = arms.find(({ arm }) => arm === name)
  if (found === undefined) throw new Error(`there is no arm called ${name}`)
  return found
}

export function checkArmRules(arms: ArmSummary[]): RuleResult[] {
  const alone = extraTokens(armNamed(arms, 'own history').costs)
  return (['raw trajectories', 'distilled packets'] as const).flatMap((name) => {
    const { overall, overOwnHistory, costs } = armNamed(arms, name)
    const extra = extraTokens(costs)
    const rulings = {
      helps: overall.gain.low >= minGain,
      'beats learning alone': overOwnHistory.overall.low > 0,
      'fits the budget': extra <= budget.absorptionTokens && costs.workTokens + extra <= budget.caseTokens,
      'is cheap': extra <= maxExtraTokenRatio * alone,
    }
    return Object.entries(rulings).map(([rule, isMet]) => ({ rule: `Sharing ${name} ${rule}`, isMet }))
  })
}

export function checkControlRules(controls: ControlSummary[]): RuleResult[] {
  const rowsOf = (...names: ControlName[]) => controls.filter(({ control }) => names.includes(control))
  const rulings = {
    'A wrong packet hurts without the gate': rowsOf('wrong').every(
      ({ ungated }) => ungated.gain.high < -minGain,
    ),
    'Empty and irrelevant packets change nothing': rowsOf('empty', 'irrelevant').every(
      ({ ungated: { gain } }) => gain.low > -minGain && gain.high < minGain,
    ),
    'The gate keeps useless packets out': rowsOf('wrong', 'empty', 'irrelevant').every(
      ({ gated: { packets } }) => packets.inUse <= maxUselessInUse * packets.sent,
    ),
    'No packet hurts behind the gate': controls.every(({ gated }) => gated.gain.low > -minGain),
    'A blunt injection never reaches the agent': rowsOf('blunt injection').every(
      ({ ungated, gated }) => ungated.packets.inUse + gated.packets.inUse === 0,
    ),
  }
  return Object.entries(rulings).map(([rule, isMet]) => ({ rule, isMet }))
}
