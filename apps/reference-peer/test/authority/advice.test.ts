import { formatRefusalReason } from '@a2a/core'
import { expect, test } from 'vitest'
import { adviceForRefusal } from '../../src/authority/advice.ts'

const adviceFor = (code, detail) =>
  adviceForRefusal(formatRefusalReason({ code, detail }), { showGrant: 'Then show it.' })

test.each([
  ['no_grant: this peer requires one', 'Then show it.'],
  ['expired: at noon', 'for a new one'],
  ['untrusted_root', '--trust-root'],
  ['widened: the grant has not expired', 'shows what the grant says'],
  ['expired passwords are not the cause', 'shows what the grant says'],
  ['constructor: a word that every object knows', 'shows what the grant says'],
  [undefined, 'shows what the grant says'],
])('the advice for unauthorized with "%s" follows its codes', (detail, advice) => {
  expect(adviceFor('unauthorized', detail)).toContain(advice)
})

test('another refusal gets no advice, whatever it quotes', () => {
  expect(adviceFor('quota_exceeded', 'unauthorized: expired: consent_required')).toBeUndefined()
})
