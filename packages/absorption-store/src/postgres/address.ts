import { A2AError } from '@a2a/core'

/** Only `label` may be shown or stored: `url` can hold a password. */
export type DatabaseAddress = { url: string; label: string }

/** @throws A2AError `invalid_url`, whose message quotes no part of the URL. */
export function parseAddress(url: string): DatabaseAddress {
  // One with a user and no host, as for a socket, is valid to PostgreSQL alone.
  const standard = url.replace('@/', '@localhost/')
  const parsed = URL.canParse(standard) ? new URL(standard) : undefined
  if (!parsed || !/^postgres(ql)?:\/\//.test(url) || hasStrayPassword(url) || !isEncoded(url)) {
    throw new A2AError(
      'invalid_url',
      'the database URL must be postgres://USER:PASSWORD@HOST:PORT/DATABASE on one line, with any space or % / ? # @ in its parts percent-encoded',
    )
  }
  const { username, hostname, pathname, searchParams } = parsed
  const port = searchParams.get('port') || parsed.port
  // The driver would throw where its pool does not look, and never answer.
  if (!/^\d*$/.test(port) || Number(port) > 65_535)
    throw new A2AError('invalid_url', "the database URL's port must be a number up to 65535")
  const host = encodeURIComponent(searchParams.get('host') ?? '') || hostname
  return { url, label: `postgres://${username && `${username}@`}${host}${port && `:${port}`}${pathname}` }
}

/** With a bare / ? or # in it, or no ? before it, a password can still parse, into the places that the label shows. */
const hasStrayPassword = (url: string): boolean =>
  /^[^/]*\/\/[^/?#]*[/?#].*@|#|^[^?@]*(@[^?@]*)?password=[^@]*$/is.test(url)

/** The driver would encode the whole of any other URL once more, and so change a password. */
function isEncoded(url: string): boolean {
  try {
    decodeURIComponent(url)
    return !/\s/.test(url)
  } catch {
    return false
  }
}
