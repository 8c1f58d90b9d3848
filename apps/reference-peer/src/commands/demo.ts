import { randomInt } from 'node:crypto'
import { formatJson } from '@a2a/core'
import type { Peer } from '@a2a/peer'
import { createCommand, wholeNumber } from '../define-command.ts'
import type { DemoReport } from '../demo/run-demo.ts'
import { readJsonObject, writeText } from '../files.ts'
import { printJson, printLines, printStderr } from '../output.ts'

type Flags = { lesson?: string; saveLesson?: string; seed?: number; console?: boolean }

export const demoCommand = createCommand(
  'demo',
  'watch two real peers exchange and test lessons',
  'It runs on loopback with throwaway homes, and no outcome is scripted.',
)
  .option('--console', "afterwards, leave the second peer's state open in the console")
  .option('--save-lesson <file>', 'write the packet that the first peer sends, for you to edit')
  .option('--lesson <file>', 'send this packet in place of the one that the first peer would find')
  .option(
    '--seed <n>',
    "fix the demo's own tasks; the receiver still picks those of its trials",
    wholeNumber(0),
  )
  .examples(
    'a2a demo --save-lesson mine.json',
    'a2a demo --lesson mine.json    # after you edit content.retry',
  )
  .runWithoutStore<Flags>(async (call, flags) => {
    const { runDemo } = await import('../demo/run-demo.ts')
    const finish = async (report: DemoReport, more = {}) => {
      if (flags.saveLesson) await writeText(flags.saveLesson, `${formatJson(report.packet, { indent: 2 })}\n`)
      if (call.isJson) printJson({ ...report, ...more })
    }
    const explore = async (bob: Peer, report: DemoReport) => {
      const { showConsole } = await import('../operation/run-console.ts')
      await showConsole(bob, { hasEvaluator: true }, async (address) => {
        await finish(report, { console: address })
        const heading = "6. Bob's console, with more lessons and requests for you to decide:"
        if (!call.isJson) printLines(['', heading, `   ${address.url}`])
      })
    }

    const report = await runDemo({
      seed: flags.seed ?? randomInt(2 ** 31),
      packet: flags.lesson === undefined ? undefined : await readJsonObject(flags.lesson),
      say: call.isJson ? printStderr : (line) => printLines([line]),
      explore: flags.console ? explore : undefined,
    })
    if (!flags.console) await finish(report)
  })
