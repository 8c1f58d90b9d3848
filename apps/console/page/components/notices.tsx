import { useSyncExternalStore } from 'react'
import { asSentence } from '../lib/format.ts'
import { Text } from './text.tsx'

type Notice = { id: number; text: string; problems?: string[] }

const shownForMs = 5000
const maxShown = 4

let notices: Notice[] = []
let lastId = 0
const listeners = new Set<() => void>()

function show(next: Notice[]): void {
  notices = next.slice(-maxShown)
  for (const listener of listeners) listener()
}

const dismiss = (id: number): void => show(notices.filter((notice) => notice.id !== id))

/** A notice with `problems` stays until it is dismissed. */
export function notify(text: string, problems?: string[]): void {
  const id = ++lastId
  show([...notices.filter((notice) => notice.problems), { id, text, problems }])
  if (!problems) setTimeout(() => dismiss(id), shownForMs)
}

export const notifyFailure = ({ message }: Error): void => notify('That did not work.', [message])

function subscribe(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

export function Notices() {
  return (
    <aside className="notices" aria-label="Notices" aria-live="polite">
      {useSyncExternalStore(subscribe, () => notices).map(({ id, text, problems }) => (
        <div key={id} className={problems ? 'notice bad' : 'notice'} role={problems ? 'alert' : 'status'}>
          <div>
            <strong>
              <Text>{text}</Text>
            </strong>
            {[...new Set(problems)].map((problem) => (
              <p key={problem}>
                <Text>{asSentence(problem)}</Text>
              </p>
            ))}
          </div>
          <button type="button" className="quiet" aria-label="Dismiss" onClick={() => dismiss(id)}>
            ×
          </button>
        </div>
      ))}
    </aside>
  )
}
