/** What the bundle loads from node_modules, because these load files of their own at run time. */
export const unbundled = ['@photostructure/sqlite', 'jsonc-parser', 'pg', 'pino', 'prom-client', 'undici']
