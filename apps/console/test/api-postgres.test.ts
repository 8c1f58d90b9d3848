import { onPostgres, scratchSchema } from '@a2a/absorption-store/test/postgres-harness.ts'
import { apiSuite } from './api-suite.ts'

onPostgres('on PostgreSQL', () => apiSuite(async () => ({ databaseUrl: await scratchSchema() })))
