import { createPublicKey, X509Certificate } from 'node:crypto'
import { createSecureContext, type SecureContext } from 'node:tls'
import { type Identity, saveIdentity, signBytes } from '@a2a/crypto'
import { AsnConvert, OctetString } from '@peculiar/asn1-schema'
import * as x509 from '@peculiar/asn1-x509'
import { keyChainUriPrefix } from '../certificate-name.ts'

const commonNameOid = '2.5.4.3'

/** RFC 5280, section 4.1.2.5, gives this date to a certificate that does not expire. */
const noExpiry = new Date('9999-12-31T23:59:59Z')

/**
 * Builds a self-signed PEM certificate for the peer's current key. It depends only on the identity, so nothing is
 * stored, and every replica and every restored backup serves the same one.
 */
export function ownCertificate(identity: Identity): string {
  const publicKey = createPublicKey(identity.privateKey).export({ format: 'der', type: 'spki' })
  const subjectPublicKeyInfo = AsnConvert.parse(publicKey, x509.SubjectPublicKeyInfo)
  // Ed25519 has one identifier for its keys and its signatures (RFC 8410, section 3).
  const { algorithm } = subjectPublicKeyInfo
  const value = new x509.AttributeValue({ utf8String: `a2a ${identity.current.id}` })
  const name = new x509.Name([
    new x509.RelativeDistinguishedName([new x509.AttributeTypeAndValue({ type: commonNameOid, value })]),
  ])
  const altNames = new x509.SubjectAlternativeName([
    new x509.GeneralName({ uniformResourceIdentifier: keyChainUriPrefix + identity.text }),
  ])
  const tbsCertificate = new x509.TBSCertificate({
    version: x509.Version.v3,
    serialNumber: Uint8Array.of(1).buffer,
    signature: algorithm,
    issuer: name,
    subject: name,
    validity: new x509.Validity({ notBefore: new Date(0), notAfter: noExpiry }),
    subjectPublicKeyInfo,
    extensions: new x509.Extensions([
      new x509.Extension({
        extnID: x509.id_ce_subjectAltName,
        extnValue: new OctetString(AsnConvert.serialize(altNames)),
      }),
    ]),
  })
  const signature = signBytes(identity, new Uint8Array(AsnConvert.serialize(tbsCertificate)))
  const certificate = new x509.Certificate({
    tbsCertificate,
    signatureAlgorithm: algorithm,
    signatureValue: Uint8Array.from(signature).buffer,
  })
  return new X509Certificate(new Uint8Array(AsnConvert.serialize(certificate))).toString()
}

const contexts = new WeakMap<Identity, SecureContext>()

export function ownSecureContext(identity: Identity): SecureContext {
  const context =
    contexts.get(identity) ??
    createSecureContext({
      cert: ownCertificate(identity),
      key: saveIdentity(identity).private_key,
      // The key signs messages too. What TLS 1.3 signs has a fixed prefix, but in 1.2 the client picks the first bytes.
      minVersion: 'TLSv1.3',
    })
  contexts.set(identity, context)
  return context
}
