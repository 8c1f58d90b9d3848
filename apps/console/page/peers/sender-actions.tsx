import { useState } from 'react'
import { useLocation } from 'wouter'
import { Dialog } from '../components/dialog.tsx'
import { notify } from '../components/notices.tsx'
import { HarmfulField, ReasonField, reasonAndHarmIn } from '../lessons/decide.tsx'
import { useAction } from '../lib/api.ts'
import { counted } from '../lib/format.ts'
import type { Sender } from './trust.ts'

type Props = { sender: Sender; onClose(): void }

export function SenderActions({ sender }: { sender: Sender }) {
  const [asked, setAsked] = useState<'trust' | 'rollback' | 'remove'>()
  const { peer, lessons } = sender
  const props = { sender, onClose: () => setAsked(undefined) }
  return (
    <>
      {peer && (
        <button type="button" onClick={() => setAsked('trust')}>
          Change trust
        </button>
      )}
      <button type="button" disabled={!lessons.active} onClick={() => setAsked('rollback')}>
        Roll back all
      </button>
      {peer && (
        <button type="button" onClick={() => setAsked('remove')}>
          Remove
        </button>
      )}
      {asked === 'trust' && <ChangeTrust {...props} />}
      {asked === 'rollback' && <RollBackAll {...props} />}
      {asked === 'remove' && <Remove {...props} />}
    </>
  )
}

function ChangeTrust({ sender: { name, peer }, onClose }: Props) {
  const setTrust = useAction('setTrust')
  // The choice is fixed when the dialog opens, so that a change in another tab does not turn the question round.
  const [trust] = useState(peer?.trust === 'absorb' ? ('review' as const) : ('absorb' as const))
  const label = trust === 'absorb' ? 'Take them untested' : 'Ask for evidence'
  const run = () => setTrust.mutate({ name, trust }, { onSuccess: onClose })
  return (
    <Dialog
      title={`Lessons from ${name}`}
      action={{ label, isDangerous: trust === 'absorb', run }}
      state={setTrust}
      onClose={onClose}
    >
      <p>
        {trust === 'absorb'
          ? 'Its next lessons would reach your agents with no trial and no review. The screen still checks them.'
          : 'Its next lessons would wait for a trial or your review. Those in use stay in use until you roll them back.'}
      </p>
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
        each again.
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
