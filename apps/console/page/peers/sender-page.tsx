import { Link, useSearchParams } from 'wouter'
import { Card, Facts, Heading, Table, TextLink } from '../components/frame.tsx'
import { Loaded } from '../components/loaded.tsx'
import { notifyFailure } from '../components/notices.tsx'
import { Text } from '../components/text.tsx'
import { Time } from '../components/time.tsx'
import { type OutputOf, useAction, useApi } from '../lib/api.ts'
import { capitalized, counted, numberText, pagePath, spacedCode } from '../lib/format.ts'
import { Agreements } from './agreements.tsx'
import { SenderActions } from './sender-actions.tsx'
import { type KnownPeer, relationOf, trustLabels } from './trust.ts'

type Sender = OutputOf<'sender'>

export function SenderPage() {
  const name = useSearchParams()[0].get('name') ?? ''
  return (
    <>
      <Link href="/peers" className="back">
        ← Peers
      </Link>
      <Loaded query={useApi('sender', { name })}>
        {(sender) => (
          <>
            <Heading title={name} lead={relationOf(sender)}>
              <SenderActions sender={sender} />
            </Heading>
            {sender.peer && <Warnings peer={sender.peer} />}
            <TrackRecord sender={sender} />
            {sender.peer && (
              <div className="columns">
                <div>
                  <Agreements sender={sender} />
                  <Outbox sender={sender} total={sender.peer.outbox} />
                </div>
                <Connection peer={sender.peer} />
              </div>
            )}
          </>
        )}
      </Loaded>
    </>
  )
}

function Warnings({ peer: { name, is_self_named, log, held = [] } }: { peer: KnownPeer }) {
  const confirm = useAction('confirmName')
  return (
    <>
      {log?.alarm && (
        <p className="callout bad">
          <strong>Its signed log raised an alarm.</strong> <Text>{log.alarm.meaning}</Text>{' '}
          <code>a2a peers --json</code> has the evidence.
        </p>
      )}
      {is_self_named && (
        <div className="callout wary">
          <p>
            It chose this name itself, so your rules for that name do not hold for it until you confirm it.
          </p>
          <button type="button" onClick={() => confirm.mutate({ name }, { onError: notifyFailure })}>
            Confirm the name
          </button>
        </div>
      )}
      {held.map(({ reason, items }) => (
        <p key={reason} className="callout wary">
          You have refused {counted(items, 'item')} in its feed for now: <Text>{reason}</Text>
        </p>
      ))}
    </>
  )
}

function TrackRecord({ sender: { name, lessons, trials } }: { sender: Sender }) {
  return (
    <Card title="Track record">
      <div className="figures">
        {(['active', 'isolated', 'rejected', 'rolled_back'] as const).map((status) => (
          <Link key={status} href={pagePath('/lessons', { sender: name, status })}>
            <strong>{numberText(lessons[status] ?? 0)}</strong> {capitalized(spacedCode(status))}
          </Link>
        ))}
        <div>
          <strong>
            {numberText(trials.passed)} of {numberText(trials.run)}
          </strong>{' '}
          Trials passed
        </div>
      </div>
      {/* The log has no filter for this peer itself. */}
      {name !== 'local' && <Link href={pagePath('/audit', { peer: name })}>All decisions about it</Link>}
    </Card>
  )
}

function Outbox({ sender: { outbox }, total }: { sender: Sender; total: number }) {
  return (
    <Card title="Outbox">
      <p className="muted">
        {total === 0
          ? 'Nothing waits to go to it.'
          : `${counted(total, 'item')} will go when either side syncs.${total > outbox.length ? ` These are the first ${outbox.length}.` : ''}`}
      </p>
      {outbox.length > 0 && (
        <Table
          rows={outbox}
          columns={{
            What: ({ kind }) => capitalized(spacedCode(kind)),
            About: ({ subject, title }) => title && <TextLink href={`/lessons/${subject}`}>{title}</TextLink>,
            Goes: ({ postponed_until }) =>
              postponed_until ? <Time at={postponed_until} /> : 'With the next sync',
          }}
        />
      )}
    </Card>
  )
}

function Connection({ peer: { trust, url, fingerprint, protocol, last_sync, log } }: { peer: KnownPeer }) {
  return (
    <Card title="Trust and connection">
      <Facts
        of={{
          'Its lessons': trustLabels[trust],
          Address: url ?? 'None: it calls you',
          Fingerprint: fingerprint,
          Protocol: protocol,
          'Last sync': last_sync && <Time at={last_sync.at} />,
          'Sync failed': last_sync?.error,
          'Its log': log?.size !== undefined && counted(log.size, 'record'),
          'Log restarted': log?.restart && <Time at={log.restart.at} />,
        }}
      />
    </Card>
  )
}
