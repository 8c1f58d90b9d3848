import { constants, createPrivateKey, X509Certificate } from 'node:crypto'
import type { Server as HttpServer } from 'node:http'
import { createServer, type Server, type Socket } from 'node:net'
import { createSecureContext, type SecureContext, TLSSocket } from 'node:tls'
import { errorMessage } from '@a2a/core'

/** Both are in PEM. `cert` may be followed by the certificates that lead to its root. */
export type Certificate = { cert: string | Buffer; key: string | Buffer }

/**
 * Accepts TLS connections for `http`. Node's HTTPS server shows a connection only after its handshake; these
 * are handed over at once, so every limit on number and time covers the handshake too.
 */
export function createTlsAcceptor(http: HttpServer, certificate: Certificate): Server {
  const secureContext = contextFor(certificate)
  return createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    http.emit('connection', secureSocket(socket, secureContext))
  })
}

export const secureSocket = (socket: Socket, secureContext: SecureContext): TLSSocket =>
  new TLSSocket(socket, { isServer: true, secureContext, ALPNProtocols: ['http/1.1'] })

function contextFor({ cert, key }: Certificate): SecureContext {
  const leaf = explained('the TLS certificate is not readable as PEM', () => new X509Certificate(cert))
  const privateKey = explained('the TLS key is not readable as unencrypted PEM', () => createPrivateKey(key))
  // OpenSSL overlooks a key of another type than the certificate's, and then fails every handshake.
  if (!leaf.checkPrivateKey(privateKey)) throw new Error('the TLS key does not belong to the certificate')
  try {
    return createSecureContext({ cert, key, secureOptions: constants.SSL_OP_NO_RENEGOTIATION })
  } catch (cause) {
    throw new Error(`the TLS certificate cannot be used: ${errorMessage(cause)}`, { cause })
  }
}

function explained<Result>(fault: string, read: () => Result): Result {
  try {
    return read()
  } catch (cause) {
    throw new Error(fault, { cause })
  }
}
