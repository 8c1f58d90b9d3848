import { useState } from 'react'
import { Dialog } from '../components/dialog.tsx'
import { Button, TableCard } from '../components/frame.tsx'
import { Loaded } from '../components/loaded.tsx'
import { notify } from '../components/notices.tsx'
import { Time } from '../components/time.tsx'
import { type OutputOf, useAction, useApi } from '../lib/api.ts'
import { trustLabels } from './trust.ts'

type Invite = OutputOf<'invites'>[number]

const titleOf = ({ id, name }: Invite): string => (name ? `the invite for ${name}` : `the invite ${id}`)

export function OpenInvites() {
  const [cancelling, setCancelling] = useState<Invite>()
  return (
    <>
      <Loaded query={useApi('invites', {})} empty={null}>
        {(invites) => (
          <>
            <h2>Open invites</h2>
            <TableCard
              className="invites"
              rows={invites}
              keyOf={({ id }) => id}
              columns={{
                For: ({ name }) => name ?? <span className="muted">Whoever joins</span>,
                Id: ({ id }) => <code>{id}</code>,
                Address: ({ url }) => url,
                'Its lessons': ({ trust }) => trustLabels[trust],
                Expires: ({ expires_at }) => <Time at={expires_at} />,
                Action: (invite) => (
                  <Button
                    aria-label={`Cancel ${titleOf(invite)}`}
                    onClick={() => setCancelling(invite)}
                    label="Cancel"
                  />
                ),
              }}
            />
          </>
        )}
      </Loaded>
      {cancelling && <CancelInvite invite={cancelling} onClose={() => setCancelling(undefined)} />}
    </>
  )
}

function CancelInvite({ invite, onClose }: { invite: Invite; onClose(): void }) {
  const cancel = useAction('cancelInvite')
  function onSuccess(): void {
    notify(`Cancelled ${titleOf(invite)}.`)
    onClose()
  }
  const run = () => cancel.mutate({ id: invite.id }, { onSuccess })
  return (
    <Dialog
      title={`Cancel ${titleOf(invite)}?`}
      action={{ label: 'Cancel the invite', isDangerous: true, run }}
      closeLabel="Keep it"
      state={cancel}
      onClose={onClose}
    >
      <p>Its code stops working at once, and whoever tries it is told to ask for a new one.</p>
    </Dialog>
  )
}
