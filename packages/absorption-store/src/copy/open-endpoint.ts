import type { AccessMode, CopyEndpoint } from '../backend/copy-endpoint.ts'
import type { StoreLocation } from '../backend/location.ts'
import { parseAddress } from '../postgres/address.ts'
import { explainMissingDriver } from '../postgres/open.ts'
import { openSqliteEndpoint } from '../sqlite/copy-endpoint.ts'

export async function openEndpoint(
  { path, databaseUrl }: StoreLocation,
  access: AccessMode,
): Promise<CopyEndpoint> {
  if (databaseUrl === undefined) return openSqliteEndpoint(path, access)
  const address = parseAddress(databaseUrl)
  const { postgresEndpoint } = await import('../postgres/copy-endpoint.ts').catch(explainMissingDriver)
  return postgresEndpoint(address, access)
}
