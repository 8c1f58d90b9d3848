import type { X509Certificate } from 'node:crypto'
import type { TLSSocket } from 'node:tls'
import { continuesChain, readKeyChain } from '@a2a/crypto'
import { keyChainUriPrefix } from '../certificate-name.ts'
import type { Pairing } from './pairing.ts'

/** Names the peer whose self-signed certificate we accept. */
export type Pin = Pick<Pairing, 'audience' | 'knownKeys'>

/** An error has this code when neither the pin nor a certificate authority vouches for the certificate. */
export const untrustedCertificateCode = 'ERR_TLS_CERT_UNTRUSTED'

/**
 * Returns the reason if nothing may be sent on `socket`. An authority vouches for a TLS proxy or an operator's
 * certificate, and the pinned peer's current key vouches for its own. That key outlasts any address and date, so
 * neither is checked.
 */
export function certificateFault(socket: TLSSocket, pin: Pin): string | undefined {
  if (socket.authorized) return undefined
  const certificate = socket.getPeerX509Certificate()
  const chain = certificate && keyChainIn(certificate)
  if (!chain) {
    const advice = 'NODE_EXTRA_CA_CERTS can name a private authority'
    return `it is not the paired peer's own, and fails with ${socket.authorizationError} (${advice})`
  }
  if (chain.fingerprint !== pin.audience) return 'it belongs to another peer'
  return continuesChain(chain, pin.knownKeys) ? undefined : 'its key has been retired'
}

/** Anyone can copy a chain, so it counts only in a certificate for its current key, which the handshake has proven. */
function keyChainIn({ subjectAltName = '', publicKey }: X509Certificate) {
  const prefix = `URI:${keyChainUriPrefix}`
  const chain = subjectAltName.startsWith(prefix)
    ? readKeyChain(subjectAltName.slice(prefix.length))
    : undefined
  return chain?.current.object.equals(publicKey) ? chain : undefined
}
