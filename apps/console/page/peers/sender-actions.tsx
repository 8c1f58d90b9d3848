import { useState } from 'react'
import { useLocation } from 'wouter'
import { Dialog } from '../components/dialog.tsx'
import { Button } from '../components/frame.tsx'
import { notify } from '../components/notices.tsx'
import { HarmfulField, ReasonField, reasonAndHarmIn } from '../lessons/decide.tsx'
import { useAction } from '../lib/api.ts'
import { counted } from '../lib/format.ts'
import type { KnownPeer, Sender } from './trust.ts'
import { TrustField } from './trust-field.tsx'

type Props = { sender: Sender; onClose(): void }

export function SenderActions({ sender }: { sender: Sender }) {
  const [asked, setAsked] = useState<'trust' | 'rollback' | 'remove'>()
  const { peer, lessons } = sender
  const props = { sender, onClose: () => setAsked(undefined) }
  return (
    <>
      {peer && <Button onClick={() => setAsked('trust')} label="Change trust" />}
      <Button disabled={!lessons.active} onClick={() => setAsked('rollback')} label="Roll back all" />
      {peer && <Button onClick={() => setAsked('remove')} label="Remove" />}
      {asked === 'trust' && <ChangeTrust {...props} />}
      {asked === 'rollback' && <RollBackAll {...props} />}
      {asked === 'remove' && <Remove {...props} />}
    </>
  )
}

const trustEffects: Record<KnownPeer['trust'], string> = {
  review: 'Its next lessons, and any on probation, would wait for a trial or your review.',
  field:
    'Its next lessons, and any that wait, would go on probation. Half of the runs that they match would get them, unread by you.',
  absorb:
    'Its next lessons, and any on probation, would reach your agents with no trial and no review. The screen still checks them.',
}

function ChangeTrust({ sender: { name, peer }, onClose }: Props) {
  const setTrust = useAction('setTrust')
  const [trust, choose] = useState(peer?.trust ?? 'review')
  const run = () => setTrust.mutate({ name, trust }, { onSuccess: onClose })
  return (
    <Dialog
      title={`Lessons from ${name}`}
      action={{ label: 'Change trust', isDangerous: trust !== 'review', run }}
      state={setTrust}
      onClose={onClose}
    >
      <TrustField value={trust} onChange={choose} />
      <p>{trustEffects[trust]} Those in use stay in use until you roll them back.</p>
    </Dialog>
  )
}

function RollBackAll({ sender: { name, peer, lessons }, onClose }: Props) {
  const rollback = useAction('rollbackSender')
  const onSuccess = (count: number) => {
    notify(`Rolled back ${counted(count, 'lesson')} from ${name}.`)
    onClose()
  }
  const run = (form: FormData) => rollback.mutate({ name, ...reasonAndHarmIn(form) }, { onSuccess })
  return (
    <Dialog
      title={`Roll back all from ${name}?`}
      action={{ label: 'Roll back all', isDangerous: true, run }}
      state={rollback}
      onClose={onClose}
    >
      <p>
        Your agents stop getting its {counted(lessons.active ?? 0, 'active lesson')} at once. You can approve
        each again. Any on probation are rolled back too.
        {peer?.trust === 'absorb' &&
          ' Its next lessons are still taken untested, unless you change its trust.'}
      </p>
      <ReasonField />
      <HarmfulField />
    </Dialog>
  )
}

function Remove({ sender: { name, lessons }, onClose }: Props) {
  const remove = useAction('removePeer')
  const [, navigate] = useLocation()
  const run = () =>
    remove.mutateAsync({ name }).then(
      () => {
        notify(`Removed ${name}.`)
        navigate('/peers')
      },
      () => 'the dialog shows why',
    )
  return (
    <Dialog
      title={`Remove ${name}?`}
      action={{ label: 'Remove', isDangerous: true, run }}
      state={remove}
      onClose={onClose}
    >
      <p>
        Its key no longer identifies it, and only a new invite brings it back. This rolls nothing back: it has{' '}
        {counted(lessons.active ?? 0, 'active lesson')} here.
      </p>
    </Dialog>
  )
}
