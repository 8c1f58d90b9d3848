import { result } from '../../client/expectations.ts'
import type { JsonObject } from '../../json/value.ts'
import type { Member } from '../../network/member.ts'
import { enveloped } from '../../network/statements.ts'

/** The invite command is to grant that trust. */
export const absorbed = result('absorbed on trust', ({ status }) => status === 'absorbed')

/** Its author hands a packet to the peer, which absorbs it. */
export async function teach(author: Member, lesson: JsonObject, hopLimit?: number) {
  const context = enveloped(author.identity, lesson, { hopLimit })
  await author.send(lesson, absorbed, { context, step: 'from its author' })
  return context
}
