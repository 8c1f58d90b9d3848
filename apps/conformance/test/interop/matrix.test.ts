import { CONTENTS, describeReceiver, KEY, PEERS } from './matrix.ts'

const rows = Object.values(CONTENTS)
const together = [0, 1].map((column) => rows.map((row) => row[column]).join(','))

for (const server of PEERS) {
  describeReceiver({
    server,
    clients: PEERS.filter((client) => client !== server),
    settings: { signKey: KEY, replayWindowSeconds: 300 },
    contents: { 'awkward numbers and keys': together },
    otherKinds: false,
    wrongKey: false,
  })
}
