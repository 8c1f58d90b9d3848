import { actors } from '../../context/actors.ts'
import type { Uses } from '../../context/services.ts'
import { endQuietEpisodes, quietEpisodes } from './lifecycle.ts'

/** Ends every episode that has gone quiet. No daemon does that, so whatever reads or sends episodes calls this first. */
export async function settleEpisodes(services: Uses<'view' | 'transact'>): Promise<void> {
  while ((await quietEpisodes(services.view(), 1)).length > 0)
    await services.transact(actors.local, endQuietEpisodes)
}
