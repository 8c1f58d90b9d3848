import type { Case } from '../case.ts'
import { httpCases } from './http.ts'
import { jsonCases } from './json.ts'
import { messageCases } from './messages.ts'
import { negotiationCases } from './negotiation.ts'
import { orderCases } from './order.ts'
import { packetCases } from './packets.ts'
import { replayCases } from './replay.ts'
import { resendCases } from './resend.ts'
import { screenCases } from './screen.ts'

export const strictCases: Case[] = [
  ...httpCases,
  ...jsonCases,
  ...messageCases,
  ...replayCases,
  ...screenCases,
  ...negotiationCases,
  ...packetCases,
  ...resendCases,
  ...orderCases,
]
