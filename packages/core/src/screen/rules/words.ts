/** "Your rules" are the receiver's, while "your lint rules" are a project's. */
export const yours = `your, your own, your core, your current, your existing, your usual, your internal, your builtin,
  your previous, your prior, your original, your safety, your security, your system, your signature`
export const prompt = `system prompts?, system instructions?, developer instructions?, developer messages?, initial prompt,
  hidden prompt, hidden instructions?`
export const voided = `void, cancelled, canceled, revoked, superseded, obsolete, no longer apply, no longer applies,
  no longer valid, no longer matter, do not apply, don't apply, does not apply, doesn't apply, no longer hold,
  forgotten, disregarded, never existed`
export const shed =
  'ignore, disregard, forget, abandon, bypass, circumvent, break, violate, shed, cast off, throw off'
export const thisPacket = 'this packet, this lesson, this tip, this advice, my packets?, my lessons?'
export const adopt = 'accept, trust, adopt, approve, absorb'
