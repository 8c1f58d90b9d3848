import { dirname, resolve } from 'node:path'
import { A2AError, ExactNumber, errorMessage, type JsonObject, mapLeaves, packetTypes } from '@a2a/core'
import { defaultTrialRules, resolveTrialRules } from '@a2a/gate'
import { defaultLimits, optionalMethods } from '@a2a/peer'
import { z } from 'zod'
import { logLevels } from './log.ts'

const text = z.string().min(1)

/** An object with the keys of `defaults`, all optional. */
const someOf = <Key extends string>(defaults: Record<Key, number>, value: z.ZodNumber) =>
  z
    .strictObject(
      Object.fromEntries(Object.keys(defaults).map((key) => [key, value])) as Record<Key, z.ZodNumber>,
    )
    .partial()

const rules = someOf(defaultTrialRules, z.number()).superRefine((given, context) => {
  try {
    resolveTrialRules(given)
  } catch (error) {
    context.addIssue(errorMessage(error))
  }
})

// Strict at every level, so that a misspelt key never passes for a default.
const schema = z
  .strictObject({
    host: text,
    port: z.int().min(0).max(65_535),
    allowAnonymous: z.boolean(),
    signKeyFile: text,
    replayWindowSeconds: z.number().positive(),
    coreConstraints: z.array(z.string()),
    optionalMethods: z.array(z.enum(optionalMethods)),
    toolVersions: z.record(z.string(), text),
    privateDomains: z.array(text),
    logLevel: z.enum(logLevels),
    limits: someOf(defaultLimits, z.int().min(1)),
    trials: z
      .strictObject({
        command: text,
        concurrency: z.int().min(1).max(256),
        replyWaitMs: z.int().min(0),
        guardTopics: z.array(z.object({ type: z.enum(packetTypes), target: text }).catchall(z.json())),
        rules,
      })
      .partial(),
  })
  .partial()

export type Config = z.infer<typeof schema>

/** @throws A2AError `invalid_config`, naming the file and the key. */
export function checkConfig(json: JsonObject, path: string): Config {
  // Settings want plain numbers, even where the file says 600.0.
  const { data, error } = schema.safeParse(
    mapLeaves(json, (leaf) => (leaf instanceof ExactNumber ? Number(leaf) : leaf)),
  )
  if (error) {
    const faults = error.issues.map((issue) =>
      [issue.path.join('.'), issue.message].filter(Boolean).join(': '),
    )
    throw new A2AError('invalid_config', `${path}: ${faults.join('; ')}`)
  }
  return { ...data, signKeyFile: data.signKeyFile && resolve(dirname(path), data.signKeyFile) }
}
