import { Fragment, useMemo, useState } from 'react'
import { counted } from '../lib/format.ts'
import { describeHidden, spansOf } from './spans.ts'

type Props = { children: string | undefined; flagged?: readonly string[] }

/** Every string that a peer had a hand in goes through this, so that it cannot hide words or reorder ours. */
export function Text({ children = '', flagged }: Props) {
  const spans = useMemo(() => spansOf(children, flagged), [children, flagged])
  return (
    <bdi>
      {spans.map(({ at, text, isFlagged, isHidden }) => {
        const shown = isHidden ? <span className="hidden-characters">{describeHidden(text)}</span> : text
        return isFlagged ? <mark key={at}>{shown}</mark> : <Fragment key={at}>{shown}</Fragment>
      })}
    </bdi>
  )
}

export const charactersAtOnce = 20_000

/** A megabyte at once would freeze the page. */
export function LongText({ children = '', flagged }: Props) {
  const [length, setLength] = useState(charactersAtOnce)
  return (
    <>
      <Text flagged={flagged}>{children.slice(0, length)}</Text>
      {children.length > length && (
        <button type="button" className="more" onClick={() => setLength(length * 2)}>
          Read on: {counted(children.length - length, 'more character')}
        </button>
      )}
    </>
  )
}
