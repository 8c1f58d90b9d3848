import { fileURLToPath } from 'node:url'
import {
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type McpServer,
  type ServerContext,
} from '@modelcontextprotocol/server'
import { z } from 'zod'
import { clientCapabilities } from './client-capabilities.ts'

const inputKey = 'a2a/roots'
const timeoutMs = 5000
const maxRoots = 100

const root = z.object({ uri: z.string() })

/** Asks the client for its open folders on every call, since they can change. */
export async function clientRoots(
  mcp: McpServer,
  ctx: ServerContext,
): Promise<string[] | InputRequiredResult> {
  const { mcpReq, http } = ctx
  const { roots, askBy } = clientCapabilities(mcp, ctx)
  // Over HTTP the paths may be another machine's, and whoever connects could choose a project with them.
  if (http || !roots) return []

  if (askBy === 'request') {
    return mcpReq.send({ method: 'roots/list' }, { timeout: timeoutMs, signal: mcpReq.signal }).then(
      (answer) => foldersOf(answer.roots),
      () => [],
    )
  }
  if (!mcpReq.inputResponses)
    return inputRequired({ inputRequests: { [inputKey]: inputRequired.listRoots() } })
  const answer = inputResponse(mcpReq.inputResponses, inputKey)
  return answer.kind === 'roots' ? foldersOf(answer.roots) : []
}

/** Skips any root that is not a path on this machine. */
function foldersOf(roots: unknown[]): string[] {
  return roots.slice(0, maxRoots).flatMap((entry) => {
    try {
      return [fileURLToPath(root.parse(entry).uri)]
    } catch {
      return []
    }
  })
}
