/** These are what the MCP server reads, itself or through a library. A host that filters its environment has to be told each name. */
export const serverVariables = [
  'A2A_HOME',
  'XDG_DATA_HOME',
  'A2A_PROJECT',
  'A2A_DATABASE_URL',
  'A2A_EXPERIENCE_DIR',
  'A2A_PEER_URL',
  'A2A_ALLOWED_PEERS',
  'A2A_SIGN_KEY',
  'A2A_NO_SCHEMA',
  'A2A_SCHEMA_DIR',
  'A2A_DEBUG',
  'PGHOST',
  'PGPORT',
  'PGDATABASE',
  'PGUSER',
  'PGPASSWORD',
  'PGPASSFILE',
  'PGOPTIONS',
  'PGAPPNAME',
  'PGCONNECT_TIMEOUT',
  'PGSSLMODE',
  'PGSSLNEGOTIATION',
  'PGSSLROOTCERT',
  'PGSSLCERT',
  'PGSSLKEY',
  'PGSSLPASSWORD',
  'PGSSLCRL',
  'HTTPS_PROXY',
  'HTTP_PROXY',
  'NO_PROXY',
  'https_proxy',
  'http_proxy',
  'no_proxy',
]

/** These decide which certificates are trusted. Node reads them as it starts, before any code of ours runs. */
export const nodeVariables = ['NODE_EXTRA_CA_CERTS', 'NODE_USE_SYSTEM_CA', 'SSL_CERT_FILE', 'SSL_CERT_DIR']

/** Cursor replaces this with the variable's value, so the value itself is never in its settings. */
export const envReference = (name: string): string => `\${env:${name}}`

/**
 * A reference to a variable that is not set arrives empty or unexpanded, and neither acts as unset:
 * an empty `PGPASSWORD` turns off `.pgpass`, and an empty `https_proxy` hides `HTTPS_PROXY`.
 */
export function dropUnsetVariables(env: NodeJS.ProcessEnv): void {
  for (const name of serverVariables)
    if (env[name] === '' || env[name] === envReference(name)) delete env[name]
}
