import { openPostgresStore } from '../src/index.ts'
import { onPostgres, scratchSchema } from './postgres-harness.ts'
import { storeContract } from './store-contract.ts'

onPostgres('the store contract on PostgreSQL', () => {
  storeContract(async () => {
    const url = await scratchSchema()
    return () => openPostgresStore(url)
  })
})
