import type { UseQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { asSentence } from '../lib/format.ts'
import { Text } from './text.tsx'

type Props<Data> = {
  query: UseQueryResult<Data>
  /** This is shown in place of a list that has no items. */
  empty?: ReactNode
  children(data: Data): ReactNode
}

/** What was read once stays up when reading it again fails, so that nothing being typed is lost. */
export function Loaded<Data>({ query: { data, error, refetch }, empty, children }: Props<Data>) {
  const isEmpty = empty !== undefined && Array.isArray(data) && data.length === 0
  return (
    <>
      {error && (
        <div className="callout bad" role="alert">
          <p>
            {data === undefined ? 'This could not be loaded.' : 'This may be out of date.'}{' '}
            <Text>{asSentence(error.message)}</Text>
          </p>
          <button type="button" onClick={() => refetch()}>
            Try again
          </button>
        </div>
      )}
      {data !== undefined && (isEmpty ? empty : children(data))}
      {data === undefined && !error && (
        <p className="loading" aria-busy="true">
          Loading…
        </p>
      )}
    </>
  )
}

export function Empty({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="empty">
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  )
}
