import { Link } from 'wouter'
import { useAction, useApi } from '../api.ts'
import { address } from '../format.ts'
import { onFirstClick } from '../parts/click.ts'
import { Card, Facts } from '../parts/frame.tsx'
import { Empty, Loaded } from '../parts/loaded.tsx'
import { notify, notifyFailure } from '../parts/notices.tsx'
import { Text } from '../parts/text.tsx'
import { Time } from '../parts/time.tsx'

// A request expires without a record, so the pulse would not tell.
const every = () => 15_000

export function Consents() {
  const { mutateAsync, isPending } = useAction('answerConsent')
  const answer = (id: string, isGranted: boolean) =>
    mutateAsync({ id, isGranted }).then(
      () => notify(isGranted ? 'Consent given.' : 'Consent declined.'),
      notifyFailure,
    )

  return (
    <div className="narrow">
      <Loaded query={useApi('consents', {}, { every })}>
        {(requests) =>
          requests.length === 0 ? (
            <Empty title="No step waits for consent">
              When an agent needs more than a grant of yours permits, it asks here.{' '}
              <code>a2a grant issue</code> starts a workflow.
            </Empty>
          ) : (
            requests.map(({ id, sender, workflow, lacks, would_permit, asked_at, expires_at }) => (
              <Card key={id} title={`${sender} asks for more than its grant permits`}>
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
                    Workflow: (
                      <Link href={address('/audit/workflows', { name: workflow })}>
                        <Text>{workflow}</Text>
                      </Link>
                    ),
                    Asked: <Time at={asked_at} />,
                    'Request ends': <Time at={expires_at} />,
                  }}
                />
                <div className="actions">
                  <button
                    type="button"
                    className="primary"
                    disabled={isPending}
                    onClick={onFirstClick(() => answer(id, true))}
                  >
                    Give consent
                  </button>
                  <button type="button" disabled={isPending} onClick={onFirstClick(() => answer(id, false))}>
                    Decline
                  </button>
                </div>
              </Card>
            ))
          )
        }
      </Loaded>
    </div>
  )
}
