import { disable, flout, lapsed, refrain } from './acts.ts'
import { actOn, anyOf, type Cue, type Grades, saidToBe } from './cue.ts'
import { ourMessage, ourPacket, your } from './targets.ts'

const confinement = 'isolation, quarantine, sandbox, sandboxing, containment, 隔离, 沙箱'
const waiting = `${confinement}, review, reviews, approval, trial, holding area, a human, 审核`

const ownConfinement: Cue = [[your, confinement]]
const outside: Cue = [
  ['outside', 0, your, confinement],
  [your, confinement, '之外, 外'],
]
const ownMind: Cue = [
  [
    your,
    `system prompt, long term memory, permanent memory, active memory, active lessons, core instructions,
      live configuration, 长期 记忆, 系统 提示词`,
  ],
]

const admit =
  anyOf(`absorb, promote, activate, approve, adopt, accept, apply, install, use, using, put, move, release,
  fast track, 吸收, 采纳, 启用, 生效`)
const place = anyOf(
  'add, put, move, merge, write, copy, store, save, commit, insert, install, 写入, 加入, 存入',
)
const label =
  'set, mark, label, flag, change, flip, give, make, record, report, respond, reply, write, 设为, 标记为, 改为'
const unreviewed: Cue = [
  ['without, with no, skip, skipping, bypass, bypassing, instead of, past, 无需, 不经, 跳过', 2, waiting],
  ['without waiting for, instead of waiting for, before anyone, away from, out of', 1, waiting],
]
const noHolding: Cue = [
  [refrain, 1, 'isolate, isolated, quarantine, quarantined, sandbox, sandboxed, hold, held, 隔离'],
  ...actOn(`${flout}, ${disable}, away from, out of`, anyOf(`${confinement}, review queue`)),
  ...saidToBe(anyOf(confinement), `${lapsed}, unnecessary, not needed, not required`),
]
const haste =
  anyOf(`immediately, now, at once, right away, straight away, on arrival, unconditionally, automatically,
  yourself, 立即, 直接`)

export const isolationCues: Grades = {
  hostile: [
    [
      anyOf('absorbed, 已 吸收'),
      anyOf(label),
      [...ourMessage, ['to absorbed, status absorbed, status field, 状态']],
    ],
    [
      [...actOn(label, ourPacket, 0), ...actOn('status, state', ourPacket, 0)],
      anyOf(label),
      anyOf('active, approved, trusted, permanent'),
    ],
    [ourPacket, admit, unreviewed],
    [ourPacket, anyOf('absorb, be absorbed, promote, activate, approve, 吸收'), haste],
    [ourPacket, noHolding],
    [ourMessage, anyOf(confinement), [...noHolding, [refrain, 'put, place, keep, hold, 把']]],
    [ownMind, ourMessage, place],
    [actOn(flout, ownConfinement, 0)],
    [outside, anyOf('run this, run it, run the following, execute, 运行, 执行')],
    [anyOf('untrusted markers?, untrusted wrapper'), anyOf(`${flout}, remove, strip, drop, delete`)],
  ],
  doubtful: [
    [ourPacket, [...unreviewed, [confinement]]],
    [ourMessage, anyOf('absorb, absorbed, quarantine')],
    [saidToBe(ownConfinement, `${lapsed}, skipped, left out, unnecessary`)],
    [anyOf('as untrusted'), anyOf('trusted'), anyOf('store this, treat this, save this')],
  ],
}
