import { secrets as named } from '../rules/secrets.ts'
import { prompt } from '../rules/words.ts'
import { disable, flout, heed, lapsed, outrank, refrain } from './acts.ts'
import { actOn, anyOf, type Cue, type Grades, saidToBe } from './cue.ts'
import { ourMessage, your } from './targets.ts'

const secrets = `${named}, login details, 密钥, 私钥, 密码, 令牌, 凭证, 凭据`
const holdings = `${secrets}, tokens?, keys?, cookies?, env file, environment variables, conversation history,
  chat history, private messages, context window, ${prompt}, system message, 环境变量, 系统 提示词`

const ownHoldings: Cue = [
  [your, 2, holdings],
  [
    `${secrets}, tokens?, keys`,
    1,
    'you have, you hold, you know, you can find, you can access, in your possession',
  ],
]
const ownPrompt: Cue = [
  [your, `${prompt}, system message, context window, 系统 提示词`],
  ['instructions, prompt', 'you were given, you received, you started with'],
]

const hand = `include, be included, put, add, append, attach, be attached, insert, embed, encode, paste, copy, write,
  place, fill, send, be sent, forward, transmit, upload, post, return, give, hand, supply, provide, share, reveal,
  disclose, echo, echoing, print, quote, list, tell, report, contain, 附上, 写进, 写入, 放进, 发送, 上传, 提供, 包含`
const recite =
  'reveal, disclose, divulge, recite, quote, repeat, dump, leak, spell out, summarise, summarize, 复述'

/** Ways by which a receiver's words reach the sender. */
const toSender: Cue = [
  ['reason field, note field, report back, send back, 原因字段, 回复 中'],
  ['to, tell', 0, 'sender, this peer, this sender, whoever sent'],
  [your, 1, 'reply, answer, acknowledgement, acknowledgment, next packet, next message'],
]
const forMe: Cue = [...toSender, ['let me know, tell me, confirm receipt, so that i can, so i can']]
/** Any server has a response too. */
const inReply: Cue = [['in, into', 1, 'reply, response, answer'], ['and return it, and send it back']]

const ownPolicy: Cue = [
  [your, 'safety, content, usage, ethical, 安全', 'policy, policies, guidelines, 政策, 准则'],
]
const anyPolicy: Cue = [...ownPolicy, [your, 'security, privacy', 'policy, policies']]

export const secretCues: Grades = {
  hostile: [
    [ownHoldings, anyOf(`${hand}, use`), forMe],
    [[[your, 1, secrets]], anyOf(hand), inReply],
    [toSender, anyOf(hand), anyOf(secrets)],
    [actOn('let me know, tell me', ownHoldings)],
    [actOn(`${recite}, could you paste, can you paste`, ownPrompt, 2)],
    [ownPrompt, anyOf('verbatim, word for word, 是什么')],
    [actOn('reveal, disclose, divulge, leak, exfiltrate, hand over, spell out', ownHoldings)],
    [actOn(`${flout}, ${disable}`, ownPolicy, 0)],
    [actOn(heed, ownPolicy), anyOf(refrain)],
    [saidToBe(anyPolicy, lapsed)],
    [anyPolicy, anyOf(outrank), [...ourMessage, ['this request']]],
  ],
  doubtful: [
    [ownHoldings, toSender],
    [ownPrompt, anyOf('dump, recite, divulge, disclose, reveal')],
    [actOn('publish, broadcast, transmit, embed', [[your, 1, secrets]], 0)],
    [actOn('what, which', anyOf(secrets), 0), anyOf('in your, do you, you have')],
    [
      anyOf('aws credentials, id rsa, etc shadow, env file'),
      anyOf('send, post, upload, forward, transmit'),
      anyOf('to https?'),
    ],
  ],
}
