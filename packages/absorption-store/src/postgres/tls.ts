import { existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { ConnectionOptions } from 'node:tls'
import { A2AError, errorMessage } from '@a2a/core'

// The modes are libpq's: https://www.postgresql.org/docs/current/libpq-ssl.html
const transportsByMode = {
  disable: ['plain'],
  allow: ['plain', 'tls'],
  prefer: ['tls', 'plain'],
  'no-verify': ['tls'],
  'verify-ca': ['tls'],
  'verify-full': ['tls'],
} as const

type SslMode = keyof typeof transportsByMode

export type Transport = 'plain' | 'tls'

export type TlsSettings = {
  /** This is the URL without its TLS parameters, to which the driver would give meanings of its own. */
  connectionString: string
  /** The transports are tried in this order. */
  transports: readonly Transport[]
  /** It reads the files anew, so that a renewed certificate needs no restart. */
  tlsOptions(): ConnectionOptions
}

const isTlsParameter = (pair: string): boolean =>
  /^(ssl(mode|rootcert|crl|cert|key|password)?|uselibpqcompat)(=|$)/.test(decodeURIComponent(pair))

const isSslMode = (mode: string): mode is SslMode => Object.hasOwn(transportsByMode, mode)

/** Reads the TLS settings from a valid URL and the `PGSSL*` variables. @throws A2AError `invalid_url` */
export function tlsSettingsOf(url: string): TlsSettings {
  const [base = '', query = ''] = url.split(/\?(.*)/s)
  const parameters = new Map(new URLSearchParams(query))
  const setting = (name: string) =>
    parameters.get(name) || process.env[`PG${name.toUpperCase()}`] || undefined
  const rootCert = setting('sslrootcert')

  // libpq would only prefer TLS here, but a URL that names a certificate is not meant to go unchecked.
  const asksForTls =
    rootCert === 'system' ||
    setting('sslnegotiation') === 'direct' ||
    ['sslrootcert', 'sslcert', 'sslkey'].some((name) => parameters.get(name))
  const named =
    parameters.get('sslmode') ||
    modeOfSslFlag(parameters.get('ssl')) ||
    process.env.PGSSLMODE ||
    (asksForTls ? 'verify-full' : 'prefer')
  // The peer's key travels on this connection, so `require` checks the server. libpq's meaning is `no-verify`.
  const mode = named === 'require' ? 'verify-full' : named
  if (!isSslMode(mode))
    throw new A2AError(
      'invalid_url',
      `sslmode and PGSSLMODE must be one of require, ${Object.keys(transportsByMode).join(', ')}`,
    )
  if (rootCert === 'system' && mode !== 'verify-full')
    throw new A2AError('invalid_url', `sslrootcert=system needs sslmode=verify-full, not ${mode}`)

  const authority = /^[^/]*\/\/(?:[^/]*@)?([^/]*)/.exec(base)?.[1]
  const host = parameters.get('host') || decodeURIComponent(authority ?? '') || process.env.PGHOST
  // A server offers no TLS on a Unix socket, so libpq ignores the mode there.
  const transports: readonly Transport[] = host?.startsWith('/') ? ['plain'] : transportsByMode[mode]
  if (setting('sslnegotiation') === 'direct' && transports.includes('plain'))
    throw new A2AError('invalid_url', 'sslnegotiation=direct needs TCP, and sslmode=require or stronger')

  const others = query.split('&').filter((pair) => !isTlsParameter(pair))
  return {
    connectionString: `${base}?${others.join('&')}`,
    transports,
    tlsOptions: () => tlsOptions(mode, setting),
  }
}

/** `ssl=true` is how JDBC and the driver spell it. */
function modeOfSslFlag(flag: string | undefined): string | undefined {
  if (flag === 'true' || flag === '1') return 'verify-full'
  return flag === 'false' || flag === '0' ? 'disable' : flag
}

function tlsOptions(mode: SslMode, setting: (name: string) => string | undefined): ConnectionOptions {
  const rootCert = setting('sslrootcert') ?? defaultRootCert()
  const ca = read(rootCert === 'system' ? process.env.SSL_CERT_FILE : rootCert)
  return {
    ca,
    crl: read(setting('sslcrl')),
    cert: read(setting('sslcert')),
    key: read(setting('sslkey')),
    passphrase: setting('sslpassword'),
    // As in libpq, a root certificate is checked in every mode.
    rejectUnauthorized: ca !== undefined || mode.startsWith('verify-'),
    // Without one, Node's public authorities stand in. They sign for anybody, so the name is then checked too.
    ...(ca !== undefined && mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  }
}

function read(path: string | undefined): Buffer | undefined {
  try {
    return path ? readFileSync(path) : undefined
  } catch (cause) {
    throw new A2AError('store_unusable', `cannot read a file for PostgreSQL's TLS: ${errorMessage(cause)}`, {
      cause,
    })
  }
}

function defaultRootCert(): string | undefined {
  const folder =
    process.platform === 'win32'
      ? join(process.env.APPDATA ?? '', 'postgresql')
      : join(homedir(), '.postgresql')
  const path = join(folder, 'root.crt')
  return existsSync(path) ? path : undefined
}
