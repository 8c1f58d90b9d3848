// The libraries inside the bundle ask that their notices travel with every copy.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim())
  return [`${name} ${version} (${license})`, ...texts].join('\n\n')
}

export function licensesOf(inputs) {
  const folders = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [])
  const notices = [...new Set(folders)].map(noticeOf).sort()
  return `${notices.join(`\n\n${'='.repeat(80)}\n\n`)}\n`
}
