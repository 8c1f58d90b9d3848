import { Badge } from '../components/badge.tsx'
import { TableCard } from '../components/frame.tsx'
import { Empty, Loaded } from '../components/loaded.tsx'
import { notify, notifyFailure } from '../components/notices.tsx'
import { Time } from '../components/time.tsx'
import { useAction, useApi } from '../lib/api.ts'
import { spacedCode } from '../lib/format.ts'
import { Decisions } from './decisions.tsx'

const noPromises = (
  <Empty title="None is open or broken">
    A peer that takes on a trial or a job for you signs a promise to end it in time.
  </Empty>
)

export function Promises() {
  const ask = useAction('promises')
  const askForNews = () =>
    ask.mutateAsync({ asks: true }).then((promises) => {
      const errors = promises.flatMap(({ from, error }) => (error ? `${from}: ${error}` : []))
      if (errors.length > 0) notify('Some could not be asked, and may have kept their promise.', errors)
      else notify('This is the latest news.')
    }, notifyFailure)

  return (
    <>
      <div className="heading">
        <h2>Made to this peer, and broken or still open</h2>
        <button type="button" disabled={ask.isPending} onClick={askForNews}>
          {ask.isPending ? 'Asking…' : 'Ask their makers for news'}
        </button>
      </div>
      <Loaded query={useApi('promises', { asks: false })} empty={noPromises}>
        {(promises) => (
          <TableCard
            rows={promises}
            columns={{
              'Promised by': ({ from }) => from,
              Work: ({ action }) => spacedCode(action),
              State: ({ state }) => <Badge of={state} />,
              Workflow: ({ workflow }) => workflow,
              Deadline: ({ deadline }) => <Time at={deadline} isExact />,
            }}
          />
        )}
      </Loaded>
      <h2>Broken by this peer</h2>
      <Decisions kind="lapses" />
    </>
  )
}
