import type { Case } from '../case.ts'
import { canonicalCases } from './canonical.ts'
import { coreCases } from './core.ts'
import { httpCases } from './http.ts'
import { jsonCases } from './json.ts'
import { negotiationCases } from './negotiation.ts'
import { replayCases } from './replay.ts'
import { resultCases } from './results.ts'
import { screenCases } from './screen.ts'
import { signatureCases } from './signature.ts'
import { timestampCases } from './timestamp.ts'
import { versionCases } from './version.ts'

export const baseCases: Case[] = [
  ...versionCases,
  ...httpCases,
  ...jsonCases,
  ...signatureCases,
  ...canonicalCases,
  ...replayCases,
  ...timestampCases,
  ...resultCases,
  ...screenCases,
  ...negotiationCases,
  ...coreCases,
]
