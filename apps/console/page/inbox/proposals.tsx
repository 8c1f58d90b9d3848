import { useState } from 'react'
import { Dialog, fieldText } from '../components/dialog.tsx'
import { Card, Facts, SenderLink } from '../components/frame.tsx'
import { Empty, Loaded } from '../components/loaded.tsx'
import { notify } from '../components/notices.tsx'
import { Time } from '../components/time.tsx'
import { LessonText } from '../lessons/lesson-text.tsx'
import { type InputOf, type OutputOf, pollForDeadlines, useAction, useApi } from '../lib/api.ts'

type Proposal = OutputOf<'proposals'>[number]
type Decision = InputOf<'answerProposal'>['decision']
type Asked = { proposal: Proposal; type: Decision['type'] }

const labels = { accept: 'Accept', counter: 'Counter', reject: 'Reject' }

const noProposals = (
  <Empty title="No proposal waits">
    A peer's wish to change one of your constraints comes here when a rule in <code>negotiation.rules</code>{' '}
    says <code>ask</code>, and so does a counter-offer to one of yours.
  </Empty>
)

export function Proposals() {
  const [asked, setAsked] = useState<Asked>()
  const cardOf = (proposal: Proposal) => (
    <Card
      key={proposal.id}
      title={`${proposal.peer} ${proposal.role === 'owner' ? 'asks to change your' : 'offers to change its'} constraint`}
    >
      <Terms proposal={proposal} />
      {proposal.lesson && (
        <>
          <h3>If you accept, this lesson meets your gate</h3>
          <LessonText lesson={proposal.lesson} />
        </>
      )}
      <div className="actions">
        {(['accept', 'counter', 'reject'] as const).map((type) => (
          <button
            key={type}
            type="button"
            className={type === 'accept' ? 'primary' : undefined}
            onClick={() => setAsked({ proposal, type })}
          >
            {labels[type]}
          </button>
        ))}
      </div>
    </Card>
  )

  return (
    <div className="narrow">
      <Loaded query={useApi('proposals', {}, pollForDeadlines)} empty={noProposals}>
        {(proposals) => proposals.map(cardOf)}
      </Loaded>
      {asked && <Answer {...asked} onClose={() => setAsked(undefined)} />}
    </div>
  )
}

function Terms({ proposal: { peer, terms, deadline, inForce } }: { proposal: Proposal }) {
  return (
    <Facts
      of={{
        Peer: <SenderLink name={peer} />,
        'In force now': inForce.join('; '),
        Constraint: terms?.target,
        'New value': terms?.change,
        For: terms?.duration,
        Scope: terms?.scope,
        'Offer ends': deadline && <Time at={deadline} />,
      }}
    />
  )
}

function Answer({ proposal, type, onClose }: Asked & { onClose(): void }) {
  const answer = useAction('answerProposal')

  function run(form: FormData) {
    // The form has only the fields of this type of answer, and the server drops what the type does not take.
    const [reason, change = '', duration] = ['reason', 'change', 'duration'].map((name) =>
      fieldText(form, name),
    )
    const decision = { type, reason, change, duration }
    const onSuccess = () => {
      notify(`Your answer goes to ${proposal.peer} with the next sync.`)
      onClose()
    }
    answer.mutate({ id: proposal.id, offer: proposal.offer_id ?? '', decision }, { onSuccess })
  }

  return (
    <Dialog
      title={`${labels[type]} this offer?`}
      action={{ label: labels[type], run }}
      state={answer}
      onClose={onClose}
    >
      {type === 'accept' && (
        <>
          <p>An agreement holds until its time is up.</p>
          <Terms proposal={proposal} />
        </>
      )}
      {type === 'reject' && (
        <label>
          Reason <span className="hint">Optional. The peer sees it.</span>
          <input name="reason" maxLength={500} autoComplete="off" />
        </label>
      )}
      {type === 'counter' && (
        <>
          <label>
            New value <input name="change" required defaultValue={proposal.terms?.change} />
          </label>
          <label>
            For <span className="hint">Such as 30m, 12h or 7d.</span>
            <input name="duration" defaultValue={proposal.terms?.duration} />
          </label>
        </>
      )}
    </Dialog>
  )
}
