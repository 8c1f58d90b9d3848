import { Link } from 'wouter'
import { Badge } from '../components/badge.tsx'
import { Card, TableCard, WorkflowLink } from '../components/frame.tsx'
import { Empty, Loaded } from '../components/loaded.tsx'
import { Text } from '../components/text.tsx'
import { Time } from '../components/time.tsx'
import { type OutputOf, useApi } from '../lib/api.ts'
import { counted, numberText, pagePath, spacedCode } from '../lib/format.ts'

type Hop = OutputOf<'workflow'>['roots'][number]

const noWorkflows = (
  <Empty title="No workflow yet">
    A workflow is all that is done under one grant and those handed on from it. <code>a2a grant issue</code>{' '}
    starts one.
  </Empty>
)

export function Workflows() {
  return (
    <Loaded query={useApi('workflows', {})} empty={noWorkflows}>
      {(workflows) => (
        <TableCard
          rows={workflows}
          keyOf={({ workflow }) => workflow}
          columns={{
            Workflow: ({ workflow }) => <WorkflowLink name={workflow} />,
            Decisions: ({ records }) => numberText(records),
            'The latest': ({ last_at }) => <Time at={last_at} />,
          }}
        />
      )}
    </Loaded>
  )
}

export function Workflow({ name }: { name: string }) {
  return (
    <Loaded query={useApi('workflow', { name })}>
      {({ workflow, roots, is_partial }) => (
        <Card title={`Workflow ${workflow}`}>
          <p className="muted">
            {roots.length === 0
              ? 'This peer has seen no grant of it.'
              : 'Each grant stands below the one that it narrows, as far as this peer has seen.'}{' '}
            {is_partial && 'It has more decisions than are counted here.'}{' '}
            <Link href={pagePath('/audit', { workflow })}>Its decisions</Link>
          </p>
          <Hops hops={roots} />
        </Card>
      )}
    </Loaded>
  )
}

function Hops({ hops }: { hops: Hop[] }) {
  if (hops.length === 0) return null
  return (
    <ul className="tree">
      {hops.map((hop) => (
        <li key={hop.hash}>
          <Grant hop={hop} />
          <Hops hops={hop.hops} />
        </li>
      ))}
    </ul>
  )
}

const nameOf = (name: string): string => (name === 'local' ? 'this peer' : name)

function Grant({ hop: { hash, holder, holder_name, grant, is_revoked, decisions } }: { hop: Hop }) {
  return (
    <div className="hop">
      <p>
        <strong>
          Held by{' '}
          <Text>{holder_name ? nameOf(holder_name) : `key ${holder?.slice(0, 12) ?? 'unknown'}`}</Text>
        </strong>{' '}
        <code title={hash}>{hash.slice(0, 12)}</code> {is_revoked && <Badge of="revoked" />}
      </p>
      {grant?.may.map((line) => (
        <p key={line}>
          May <Text>{line}</Text>
        </p>
      ))}
      <p className="muted">
        {grant ? (
          <>
            Until <Time at={grant.expiresAt} isExact /> · {counted(grant.furtherHops, 'further hop')}
          </>
        ) : (
          'Only its hash has been here, so what it permits is not known.'
        )}
      </p>
      {decisions.map(({ by, action, outcome, reason, times }) => (
        <p key={[by, action, outcome, reason].join()}>
          <Badge of={outcome} />{' '}
          <Text>{`${spacedCode(action)}, at ${nameOf(by)}${reason ? `: ${spacedCode(reason)}` : ''}${times > 1 ? ` (${times} times)` : ''}`}</Text>
        </p>
      ))}
    </div>
  )
}
