import type { AbsorptionResult } from '../generated/types.ts'
import type { JsonObject } from '../json/value.ts'
import type { Ack } from './messages.ts'
import type { Refusal } from './refusal.ts'

/** Every transport hands a request over in this form. */
export type Incoming = {
  body: Uint8Array
  /**
   * This is set if the transport has verified a signature over the request. Whether we know the signer is not its
   * concern.
   */
  caller?: RequestSigner
  /** This is what the caller sent beside the message, such as its author's envelope. The signature covers it. */
  context?: JsonObject
  /** The credentials are as they were sent, and have not been verified. */
  credentials?: Partial<Credentials>
}

/** Holds a chain of grants, and the proof that binds it to one request. */
export type Credentials = { grant: string; proof: string }

export type RequestSigner = {
  /** This is the text of the signer's key chain. */
  keys: string
  /** This is the signature's nonce and time, in Unix seconds. The receiver checks them for replay. */
  nonce: string
  timestamp: number
}

export type Reply = {
  /** The message is signed already, if the receiver has a key. Send its canonical form. */
  message: AbsorptionResult | Ack
  /** This is set when the message was turned away, so that the transport can choose its own status. */
  refusal?: Refusal
  /** This is the signed record of the decision, which the caller may keep. */
  record?: string
}

export type Receiver = {
  receive(incoming: Incoming): Promise<Reply>
  /** Returns the reply to a request that the transport itself turned away, such as one that is too large. */
  refuse(refusal: Refusal): Reply | Promise<Reply>
}
