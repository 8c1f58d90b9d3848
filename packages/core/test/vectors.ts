import { readFileSync } from 'node:fs'

export function readVectors(name: string) {
  return JSON.parse(readFileSync(new URL(`../../../schema/vectors/${name}.json`, import.meta.url), 'utf8'))
}

export const inputOf = ({ text, hex }) => text ?? Buffer.from(hex, 'hex')
