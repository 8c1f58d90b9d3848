import type { JsonObject } from '@a2a/core'
import { messagePath, messageUrl } from '@a2a/transport-http'
import { A2A_PROTOCOL_VERSION, AGENT_CARD_PATH, AgentCard } from '@a2a-js/sdk'

export const cardPath = `/${AGENT_CARD_PATH}`
export const rpcPath = '/a2a/v1'
export const mediaType = 'application/json'

/** This URI names the mapping of our protocol onto A2A 1.0. It is never fetched. */
export const extensionUri =
  'https://github.com/robotmarvin0706/ai-oriented-a2a/blob/main/docs/MAPPING_A2A_MCP.md#extension-uri-v04'

/** @throws A2AError `invalid_url`. */
export function rpcUrl(baseUrl: string): string {
  return messageUrl(baseUrl).href.slice(0, -messagePath.length) + rpcPath
}

/** Anyone can read the card, so it says nothing about the peer's lessons, constraints or keys. */
export function agentCard(url: string, name: string, version: string): JsonObject {
  const card = AgentCard.fromJSON({
    name,
    version,
    description: 'Receives what other agents have learned, and uses it only on evidence of its own.',
    supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: A2A_PROTOCOL_VERSION }],
    capabilities: { streaming: false, pushNotifications: false },
    defaultInputModes: [mediaType],
    defaultOutputModes: [mediaType],
    skills: [
      {
        id: 'exchange-experience',
        name: 'Exchange experience',
        description:
          'Send an Experience Packet, result, profile or negotiation message as the only data part. ' +
          'The reply holds an Absorption Result or an ack.',
        tags: ['experience', 'lessons'],
      },
    ],
  })
  const wire = AgentCard.toJSON(card) as JsonObject & { capabilities: JsonObject }
  // The extension is added afterwards, since the SDK leaves out a `required` that is false.
  const extension = { uri: extensionUri, description: 'Experience Packets as data parts', required: false }
  return { ...wire, capabilities: { ...wire.capabilities, extensions: [extension] } }
}
