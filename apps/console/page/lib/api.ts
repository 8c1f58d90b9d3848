import { type Query, QueryClient, useMutation, useQuery } from '@tanstack/react-query'
import { useEffect, useRef } from 'react'
import type { Api, InputOf, OutputOf } from '../../src/api/api.ts'
import { storedToken } from './token.ts'

export type { InputOf, OutputOf }

class ApiError extends Error {
  readonly code: string

  constructor({ code, message }: { code: string; message: string }) {
    super(message)
    this.code = code
  }
}

/** Gives the answer unread, as a download needs it. With `keepalive`, the call outlasts the page. */
export async function request<Name extends keyof Api>(
  name: Name,
  input: InputOf<Name>,
  { keepalive = false } = {},
): Promise<Response> {
  const response = await fetch(`/api/${name}`, {
    method: 'POST',
    keepalive,
    headers: { Authorization: `Bearer ${storedToken()}`, 'Content-Type': 'application/json' },
    body: JSON.stringify(input),
  }).catch(() => {
    throw new ApiError({ code: 'unreachable', message: 'the console does not answer' })
  })
  if (!response.ok) throw new ApiError((await response.json()).error)
  return response
}

export const call = async <Name extends keyof Api>(
  name: Name,
  input: InputOf<Name>,
  options?: { keepalive?: boolean },
): Promise<OutputOf<Name>> => (await request(name, input, options)).json()

// Loopback works while the browser believes that it is offline.
export const queryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
})

/** A deadline passes, and a sync ends, without a record, so the pulse would not tell of it. */
const defaultEveryMs = 15_000

export function useApi<Name extends keyof Api>(
  name: Name,
  input: InputOf<Name>,
  { every }: { every?(output: OutputOf<Name> | undefined): number | false } = {},
) {
  return useQuery<OutputOf<Name>, ApiError>({
    queryKey: [name, input],
    queryFn: () => call(name, input),
    // With nothing to show, each attempt would replace the error with "Loading…" and take the focus away.
    refetchInterval: ({ state: { data } }) => every?.(data) ?? (data !== undefined && defaultEveryMs),
  })
}

/** Everything on the page is read again after an action, whether or not it worked. */
export function useAction<Name extends keyof Api>(name: Name) {
  return useMutation<OutputOf<Name>, ApiError, InputOf<Name>>({
    mutationFn: (input) => call(name, input),
    onSettled: () => void queryClient.invalidateQueries(),
  })
}

const pulseEveryMs = 1500

/** Statistics are too costly to read at every change in a large store, so the overview polls for them. */
const followsPulse = ({ queryKey: [name] }: Query) => name !== 'pulse' && name !== 'stats'

/** A read that is under way may have begun before the change, so it is awaited and then repeated. */
async function readAgain({ queryKey }: Query): Promise<void> {
  const joinRunning = { cancelRefetch: false }
  await queryClient.refetchQueries({ queryKey, exact: true, fetchStatus: 'fetching' }, joinRunning)
  await queryClient.invalidateQueries({ queryKey, exact: true }, joinRunning)
}

/** Polls one cheap call, and reads the rest again when that moves, or answers after a failure. */
export function useChangePolling() {
  const pulse = useApi('pulse', {}, { every: () => pulseEveryMs })
  const state = pulse.error ? 'failed' : pulse.data && JSON.stringify(pulse.data)
  const last = useRef(state)
  useEffect(() => {
    if (last.current && state !== last.current && state !== 'failed')
      for (const query of queryClient.getQueryCache().findAll({ predicate: followsPulse }))
        void readAgain(query)
    last.current = state
  }, [state])
  return pulse
}
