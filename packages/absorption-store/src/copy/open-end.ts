import { parseAddress } from '../postgres/address.ts'
import { explainMissingDriver } from '../postgres/open.ts'
import type { Access, End } from './end.ts'

export async function openPostgresEnd(url: string, access: Access): Promise<End> {
  const address = parseAddress(url)
  const { postgresEnd } = await import('../postgres/end.ts').catch(explainMissingDriver)
  return postgresEnd(address, access)
}
