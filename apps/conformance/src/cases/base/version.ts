import {
  decided,
  either,
  pastTheGuards,
  rejectedSaying,
  unsupportedVersion,
  withRef,
} from '../../client/expectations.ts'
import type { Case } from '../case.ts'
import { wrongSignature } from '../forgeries.ts'
import { fullPacket, oneOfEachKind, packet, packetsWith, propose } from '../messages.ts'

export const versionCases: Case[] = [
  {
    id: 'version/unsupported',
    title: 'rejects a later version and a malformed one, and names each',
    cites: ['VER-2', 'VER-3', 'REF-5', 'HTTP-8'],
    upstream: 1,
    async run(peer) {
      for (const version of ['0.5', 'v0.3']) {
        const namesIt = (reason: string) =>
          reason.startsWith('unsupported_version:') && reason.includes(version)
        await peer.send(
          packet({ version }),
          rejectedSaying(`with "unsupported_version" and "${version}"`, namesIt),
        )
      }
    },
  },
  {
    id: 'version/before-schema',
    title: 'reports a bad version ahead of a schema fault',
    cites: ['ORD-2', 'REF-5'],
    upstream: 2,
    run: (peer) => peer.send({ version: '0.5', constraints: [] }, unsupportedVersion),
  },
  {
    id: 'version/absent',
    title: 'answers a packet that has no version',
    cites: ['VER-1', 'RES-1', 'RES-5', 'MSG-1', 'HTTP-1', 'HTTP-3'],
    upstream: 9,
    run: (peer) => peer.send(fullPacket(), decided),
  },
  ...['0.3', '0.4'].map<Case>((version, index) => ({
    id: `version/${version}`,
    title: `accepts version ${version}`,
    cites: ['VER-1'],
    upstream: 41 + index,
    run: (peer) => peer.send(packet({ version }), decided),
  })),
  {
    id: 'version/spellings',
    title: 'accepts a patch number and leading zeros',
    cites: ['VER-1'],
    run: (peer) => peer.sendEach(packetsWith('version', ['0.3.0', '0.4.17', '0.03', '00.04.007']), decided),
  },
  {
    id: 'version/near-misses',
    title: 'rejects strings that only look like a supported version',
    cites: ['VER-2'],
    async run(peer) {
      const otherNumbers = ['0.2', '0.30', '0.40', '1.4']
      const malformed = ['0', '', ' 0.4', '0.4.', '0.4.1.2', '0.4-rc1', '+0.4', '0x4']
      const versions = [...otherNumbers, ...malformed, `0.${'4'.repeat(5000)}`]
      await peer.sendEach(packetsWith('version', versions), unsupportedVersion)
    },
  },
  {
    id: 'version/not-a-string',
    title: 'rejects a version that is no string',
    cites: ['VER-2', 'ORD-2'],
    run: (peer) => peer.sendEach(packetsWith('version', [0.4, null, true, ['0.4'], {}]), unsupportedVersion),
  },
  {
    id: 'version/every-kind',
    title: 'checks the version of every kind of message',
    cites: ['VER-2', 'REF-3', 'REF-4', 'REF-5'],
    async run(peer) {
      await peer.sendEach(oneOfEachKind({ version: '2.0' }), unsupportedVersion)
      const offer = propose({ version: '2.0', offered_packet: packet() })
      await peer.send(offer, either(unsupportedVersion, withRef('unknown', unsupportedVersion)))
    },
  },
  ...Object.entries({
    version: { needs: {}, fields: { version: '9.9' } },
    signature: { needs: { key: true }, fields: { signature: wrongSignature } },
    replay: { needs: { window: true }, fields: { nonce: 'nested', timestamp: 1 } },
  }).map<Case>(([check, { needs, fields }]) => ({
    id: `${check}/top-level-only`,
    title: `leaves a nested packet out of the ${check} check`,
    cites: ['MSG-7'],
    needs,
    run: (peer) => peer.send(propose({ offered_packet: packet(fields) }), pastTheGuards),
  })),
]
