import { useState } from 'react'
import { Button } from './frame.tsx'

/** Pages go by cursor, so the last is as quick as the first. Key the component by its filter, to start again. */
export function usePaging<Cursor>() {
  const [cursors, setCursors] = useState<Cursor[]>([])
  return {
    after: cursors.at(-1),
    page: cursors.length + 1,
    back: () => setCursors(cursors.slice(0, -1)),
    on: (next: Cursor) => setCursors([...cursors, next]),
  }
}

type Props<Cursor> = { paging: ReturnType<typeof usePaging<Cursor>>; next: Cursor | undefined }

export function Pager<Cursor>({ paging: { page, back, on }, next }: Props<Cursor>) {
  if (page === 1 && next === undefined) return null
  return (
    <nav className="pager" aria-label="Pages">
      <Button disabled={page === 1} onClick={back} label="Previous" />
      <span>Page {page}</span>
      <Button disabled={next === undefined} onClick={() => next !== undefined && on(next)} label="Next" />
    </nav>
  )
}
