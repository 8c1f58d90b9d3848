// This program is a trial command. A lesson's topic says what it does: it `helps`, it `harms`, or it helps but first `stalls`.
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'

type Request = { topic: { target: string }; lessons: { absorption: { target?: string } }[] }

const { FAULTS_FOLDER: folder = '', FAULTS_REPLICA: replica = '' } = process.env

/** The first evaluator to meet the topic writes its replica's name to a file, and waits until it is told to go on. */
async function stall(topic: string): Promise<void> {
  try {
    writeFileSync(join(folder, topic), replica, { flag: 'wx' })
  } catch {
    return
  }
  while (!existsSync(join(folder, `${topic}.go`))) await sleep(20)
}

createInterface(process.stdin)
  .on('close', () => process.exit())
  .on('line', async (line) => {
    const { topic, lessons }: Request = JSON.parse(line)
    await (topic.target.startsWith('stalls') ? stall(topic.target) : sleep(2))
    const hasLesson = lessons.some(({ absorption }) => absorption.target === topic.target)
    console.log(JSON.stringify({ score: Number(hasLesson !== topic.target.startsWith('harms')) }))
  })
