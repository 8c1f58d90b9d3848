import { Heading, Tabs } from '../components/frame.tsx'
import { useApi } from '../lib/api.ts'
import { Consents } from './consents.tsx'
import { Proposals } from './proposals.tsx'
import { Queue } from './queue.tsx'

export function Inbox({ tab }: { tab?: string }) {
  const isolated = useApi('pulse', {}).data?.lessons.isolated
  const { proposals, consents } = useApi('overview', {}).data ?? {}
  const showsLessons = tab !== 'proposals' && tab !== 'consent'
  return (
    <>
      <Heading title="Inbox" lead="What waits for your decision. No agent sees a lesson while it is here." />
      <Tabs
        label="Inbox"
        tabs={[
          { name: 'Lessons', href: '/inbox', count: isolated, isCurrent: showsLessons },
          { name: 'Proposals', href: '/inbox/proposals', count: proposals, isCurrent: tab === 'proposals' },
          { name: 'Consent', href: '/inbox/consent', count: consents, isCurrent: tab === 'consent' },
        ]}
      />
      {tab === 'proposals' ? <Proposals /> : tab === 'consent' ? <Consents /> : <Queue />}
    </>
  )
}
