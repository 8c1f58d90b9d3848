import { A2AError } from '@a2a/core'

/** Only `label` may be shown or stored: `url` can hold a password. */
export type Address = { url: string; label: string }

/** @throws A2AError `invalid_url`, which quotes none of it. */
export function parseAddress(url: string): Address {
  const parsed = URL.canParse(url) ? new URL(url) : undefined
  // A password with a bare / ? or # can still parse, with its pieces in the places that the label shows.
  if (!parsed || !/^postgres(ql)?:\/\//.test(url) || /^[^/]*\/\/[^/?#]*[/?#].*@|#/s.test(url)) {
    throw new A2AError(
      'invalid_url',
      'the database URL must be postgres://USER:PASSWORD@HOST:PORT/DATABASE, with any / ? # or @ in its parts percent-encoded',
    )
  }
  const { username, host, pathname } = parsed
  return { url, label: `postgres://${username && `${username}@`}${host}${pathname}` }
}
