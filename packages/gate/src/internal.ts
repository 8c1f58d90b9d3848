// For the other @a2a packages only. Any release may change or remove these.
export { resolveTrialRules, tightenedRules } from './rules.ts'
