import type { Route } from '@a2a/transport-http'
import { paths } from '../network/wire.ts'
import type { Parts } from '../parts.ts'
import { callRoute, turnAway } from '../receive/routing.ts'
import { identifyReader } from '../receive/sender.ts'
import { recordsFor } from './own-records.ts'

export const recordsRoute = (parts: Parts): Route =>
  callRoute(parts, paths.records, async ({ message, caller, digest }) => {
    const sender = await identifyReader(parts, caller)
    const refusal = sender.refusal ?? parts.readRate.spend(sender, caller?.nonce, parts.now())
    if (refusal) return turnAway(parts, { sender, action: 'a2a.records', digest }, refusal)
    return { value: await recordsFor(parts, sender.name, message) }
  })
