import { useState } from 'react'
import { Dialog, fieldText } from '../components/dialog.tsx'
import { Effects } from '../components/effects.tsx'
import { Card, Facts, SenderLink } from '../components/frame.tsx'
import { Empty, Loaded } from '../components/loaded.tsx'
import { notify } from '../components/notices.tsx'
import { ConstraintChange, SentOffers, termsText } from '../components/terms.tsx'
import { Text } from '../components/text.tsx'
import { Time } from '../components/time.tsx'
import { maxReasonLength } from '../lessons/decide.tsx'
import { LessonText } from '../lessons/lesson-text.tsx'
import { type InputOf, type OutputOf, useAction, useApi } from '../lib/api.ts'

type Proposal = OutputOf<'proposals'>[number]
type Decision = InputOf<'answerProposal'>['decision']
type Asked = { proposal: Proposal; type: Decision['type'] }

const labels = { accept: 'Accept', counter: 'Counter', reject: 'Reject' }

const withoutAgreement = {
  reject: 'No constraint changes, and this negotiation is over.',
  counter: 'Your terms hold as soon as they are accepted, and you are not asked again.',
}

const noProposals = (
  <Empty title="No proposal waits">
    A peer's wish to change one of your constraints comes here when a rule in <code>negotiation.rules</code>{' '}
    says <code>ask</code>, and so does a counter-offer to one of yours.
  </Empty>
)

export function Proposals() {
  const [asked, setAsked] = useState<Asked>()
  const sent = useApi('sentProposals', {}).data ?? []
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
      <Loaded query={useApi('proposals', {})} empty={sent.length > 0 ? undefined : noProposals}>
        {(proposals) => proposals.map(cardOf)}
      </Loaded>
      {sent.length > 0 && (
        <Card title="Waiting for the other side">
          <SentOffers offers={sent} />
        </Card>
      )}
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
      title={`${labels[type]} ${termsText(proposal.terms)}?`}
      action={{ label: labels[type], run }}
      state={answer}
      onClose={onClose}
    >
      {type === 'accept' ? (
        <Acceptance proposal={proposal} />
      ) : (
        <Text as="p">{`${withoutAgreement[type]} ${proposal.peer} gets your answer when either side syncs.${proposal.lesson ? ' The lesson that came with its offer is turned down.' : ''}`}</Text>
      )}
      {type === 'reject' && (
        <label>
          Reason <span className="hint">Optional. The peer sees it.</span>
          <input name="reason" maxLength={maxReasonLength} autoComplete="off" />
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

function Acceptance({ proposal }: { proposal: Proposal }) {
  const { id, peer, terms, lesson } = proposal
  return (
    <Loaded query={useApi('previewAgreement', { id })}>
      {(change) => (
        <Effects>
          <ConstraintChange of={proposal} change={change} />
          <li>That holds from now for {terms?.duration}, unless either side ends it early.</li>
          {terms?.scope && (
            <Text as="li">{`Its scope, “${terms.scope}”, narrows nothing that is enforced.`}</Text>
          )}
          {lesson && (
            <li>
              The lesson that came with the offer meets your gate, and goes out of use when the agreement
              ends.
            </li>
          )}
          <Text as="li">{`${peer} gets your answer when either side syncs.`}</Text>
        </Effects>
      )}
    </Loaded>
  )
}
