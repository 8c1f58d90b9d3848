import { useState } from 'react'
import { Dialog } from '../components/dialog.tsx'
import { Card, Facts, WorkflowLink } from '../components/frame.tsx'
import { Empty, Loaded } from '../components/loaded.tsx'
import { notify } from '../components/notices.tsx'
import { Text } from '../components/text.tsx'
import { Time } from '../components/time.tsx'
import { type OutputOf, pollForDeadlines, useAction, useApi } from '../lib/api.ts'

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
        <button type="button" onClick={() => setAsked({ request, isGranted: false })}>
          Decline
        </button>
      </div>
    </Card>
  )

  return (
    <div className="narrow">
      <Loaded query={useApi('consents', {}, pollForDeadlines)} empty={noRequests}>
        {(requests) => requests.map(cardOf)}
      </Loaded>
      {asked && <Answer {...asked} onClose={() => setAsked(undefined)} />}
    </div>
  )
}

function Step({ request: { workflow, lacks, would_permit, asked_at, expires_at } }: { request: Request }) {
  return (
    <Facts
      of={{
        'It lacks': lacks,
        'Consent permits': would_permit.map((line) => (
          <p key={line}>
            <strong>
              <Text>{line}</Text>
            </strong>
          </p>
        )),
        Workflow: <WorkflowLink name={workflow} />,
        Asked: <Time at={asked_at} />,
        'Request ends': <Time at={expires_at} />,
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
      <Facts of={{ 'The step': request.would_permit.join('; ') }} />
    </Dialog>
  )
}
