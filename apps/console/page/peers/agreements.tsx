import { useState } from 'react'
import { Dialog, fieldText } from '../components/dialog.tsx'
import { Effects, isCurrent, Names } from '../components/effects.tsx'
import { Button, Card, TextLink } from '../components/frame.tsx'
import { Loaded } from '../components/loaded.tsx'
import { notify } from '../components/notices.tsx'
import { ConstraintChange, SentOffers, TermsRow, termsText } from '../components/terms.tsx'
import { Text } from '../components/text.tsx'
import { Time } from '../components/time.tsx'
import { maxReasonLength } from '../lessons/decide.tsx'
import { type OutputOf, useAction, useApi } from '../lib/api.ts'
import { asSentence } from '../lib/format.ts'

type Sender = OutputOf<'sender'>
type Agreement = Sender['agreements'][number]

const applyingFirst = (a: Agreement, b: Agreement): number =>
  Number(b.applies) - Number(a.applies) || b.starts_at.localeCompare(a.starts_at)

export function Agreements({ sender: { agreements, sentProposals, endedAgreements } }: { sender: Sender }) {
  const [ending, setEnding] = useState<Agreement>()
  return (
    <Card title="Agreements">
      {agreements.length === 0 ? (
        <p className="muted">
          None is in force. <code>a2a propose</code> asks it to change a constraint.
        </p>
      ) : (
        <ul className="agreements">
          {[...agreements].sort(applyingFirst).map((agreement) => (
            <TermsRow
              key={agreement.id}
              of={agreement}
              badge={agreement.applies ? 'applies' : 'does not apply'}
              tone={agreement.applies ? 'good' : ''}
              action={
                <Button
                  label="End"
                  aria-label={`End ${termsText(agreement.terms)}`}
                  onClick={() => setEnding(agreement)}
                />
              }
            >
              It ends <Time at={agreement.ends_at} />. <WhyNot agreement={agreement} all={agreements} />{' '}
              {agreement.delta_id && (
                <TextLink href={`/lessons/${agreement.delta_id}`}>A lesson came with it.</TextLink>
              )}
            </TermsRow>
          ))}
        </ul>
      )}
      {sentProposals.length > 0 && (
        <>
          <h3>Waiting for its answer</h3>
          <SentOffers offers={sentProposals} />
        </>
      )}
      {endedAgreements.length > 0 && (
        <>
          <h3>No longer in force</h3>
          <ul className="agreements">
            {endedAgreements.map((ended) => (
              <TermsRow key={ended.id} of={ended} badge="ended">
                <Text>{asSentence(ended.reason ?? 'it is over')}</Text>
              </TermsRow>
            ))}
          </ul>
        </>
      )}
      {ending && <End agreement={ending} onClose={() => setEnding(undefined)} />}
    </Card>
  )
}

function WhyNot({ agreement, all }: { agreement: Agreement; all: Agreement[] }) {
  const { overridden_by, applies_again_at, core_conflict } = agreement
  if (core_conflict) return <Text>{asSentence(core_conflict)}</Text>
  const later = all.find(({ id }) => id === overridden_by)
  return (
    later && (
      <>
        The later agreement on <Text>{later.terms.change}</Text> overrides it.
        {applies_again_at && (
          <>
            {' '}
            It applies again <Time at={applies_again_at} />.
          </>
        )}
      </>
    )
  )
}

function End({ agreement, onClose }: { agreement: Agreement; onClose(): void }) {
  const { id, peer, terms } = agreement
  const end = useAction('endAgreement')
  const preview = useApi('previewAgreement', { id })
  const onSuccess = () => {
    notify(`The agreement with ${peer} is over.`)
    onClose()
  }
  const run = (form: FormData) => end.mutate({ id, reason: fieldText(form, 'reason') }, { onSuccess })
  return (
    <Dialog
      title={`End ${termsText(terms)} now?`}
      action={{ label: 'End the agreement', isDangerous: true, isDisabled: !isCurrent(preview), run }}
      state={end}
      onClose={onClose}
    >
      <Loaded query={preview}>
        {(change) => (
          <Effects>
            <ConstraintChange of={agreement} change={change} />
            {change.lessons.length > 0 && (
              <li>
                Your agents stop getting the lesson that came with it:
                <Names of={change.lessons} />
              </li>
            )}
            <Text as="li">
              {change.can_tell_peer
                ? `${peer} is told when either side syncs, and stops using any lesson of yours that came with it. Version 0.1.0 does not understand that, and keeps the agreement until its time is up.`
                : `${peer} knows only the base protocol, and cannot be told. It keeps the agreement, and any lesson of yours that came with it, until its time is up.`}
            </Text>
            <li>Only a new proposal brings it back.</li>
          </Effects>
        )}
      </Loaded>
      <label>
        Reason{' '}
        <span className="hint">
          Optional. It is kept in the log{preview.data?.can_tell_peer && ', and the peer sees it'}.
        </span>
        <input name="reason" maxLength={maxReasonLength} autoComplete="off" />
      </label>
    </Dialog>
  )
}
