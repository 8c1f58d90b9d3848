import type { Route } from '@a2a/transport-http'
import type { Uses } from '../context/services.ts'
import { paths } from '../context/wire.ts'
import { recordsFor } from '../features/audit/own-records.ts'
import { refuseRequest } from '../flows/receive/decide-request.ts'
import { authorizeRead } from '../flows/receive/read-request.ts'
import { callRoute } from './routing.ts'

export const recordsRoute = (
  services: Uses<'store' | 'transact' | 'keyring' | 'settings' | 'refusals' | 'backlog' | 'log' | 'now'>,
): Route =>
  callRoute(services, paths.records, async ({ message, caller, digest }) => {
    const sender = await authorizeRead(services, caller)
    if (sender.refusal)
      return refuseRequest(services, { sender, action: 'a2a.records', digest }, sender.refusal)
    return { value: await recordsFor(services, sender.name, message) }
  })
