import { useState } from 'react'
import { Dialog } from '../components/dialog.tsx'
import { Effects, Names } from '../components/effects.tsx'
import { Button, Card, Facts, WorkflowLink } from '../components/frame.tsx'
import { Empty, Loaded } from '../components/loaded.tsx'
import { notify } from '../components/notices.tsx'
import { Text } from '../components/text.tsx'
import { Time } from '../components/time.tsx'
import { type OutputOf, useAction, useApi } from '../lib/api.ts'
import { counted } from '../lib/format.ts'

type Request = OutputOf<'consents'>[number]
type Asked = { request: Request; isGranted: boolean }

const noRequests = (
  <Empty title="No step waits for consent">
    When an agent needs more than a grant of yours permits, it asks here. <code>a2a grant issue</code> starts
    a workflow.
  </Empty>
)

export function Consents() {
  const [asked, setAsked] = useState<Asked>()
  const cardOf = (request: Request) => (
    <Card key={request.id} title={`${request.sender} asks for more than its grant permits`}>
      <Step request={request} />
      <div className="actions">
        <button type="button" className="primary" onClick={() => setAsked({ request, isGranted: true })}>
          Give consent
        </button>
        <Button onClick={() => setAsked({ request, isGranted: false })} label="Decline" />
      </div>
    </Card>
  )

  return (
    <div className="narrow">
      <Loaded query={useApi('consents', {})} empty={noRequests}>
        {(requests) => requests.map(cardOf)}
      </Loaded>
      {asked && <Answer {...asked} onClose={() => setAsked(undefined)} />}
    </div>
  )
}

function Step({ request }: { request: Request }) {
  const { workflow, lacks, would_permit, would_last_until, asked_at } = request
  return (
    <Facts
      of={{
        'It lacks': lacks,
        'Consent permits': would_permit.map((line) => (
          <p key={line}>
            <Text as="strong">{line}</Text>
          </p>
        )),
        'How often': (
          <>
            Any number of times, until the grant ends <Time at={would_last_until} />
          </>
        ),
        Workflow: <WorkflowLink name={workflow} />,
        Asked: <Time at={asked_at} />,
      }}
    />
  )
}

/** The dialog repeats the step, since the list may have moved under the pointer. */
function Answer({ request, isGranted, onClose }: Asked & { onClose(): void }) {
  const answer = useAction('answerConsent')
  const label = isGranted ? 'Give consent' : 'Decline'
  const onSuccess = () => {
    notify(isGranted ? 'Consent given.' : 'Consent declined.')
    onClose()
  }
  const run = () => answer.mutate({ id: request.id, isGranted }, { onSuccess })
  return (
    <Dialog
      title={`${isGranted ? 'Give consent to' : 'Decline'} ${request.sender}?`}
      action={{ label, run }}
      state={answer}
      onClose={onClose}
    >
      <Effects>
        <li>
          {isGranted ? (
            <>
              It may then do this <strong>any number of times</strong>:
            </>
          ) : (
            'It is told that you declined, and still may not do this:'
          )}
          <Names of={request.would_permit.map((title) => ({ id: title, title }))} />
        </li>
        {isGranted ? (
          <li>
            That holds until its grant ends, on <Time at={request.would_last_until} isExact />, or is revoked.
          </li>
        ) : (
          <li>What its grant permits does not change.</li>
        )}
        {isGranted && request.further_hops > 0 && (
          <li>It may delegate this, up to {counted(request.further_hops, 'hop')} further.</li>
        )}
      </Effects>
    </Dialog>
  )
}
