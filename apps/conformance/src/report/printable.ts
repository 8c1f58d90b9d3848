import { escapeUnit } from '../json/write.ts'

// This matches controls, direction marks, lone surrogates, non-characters and line breaks. That covers all that
// can steer a terminal, and all that XML forbids.
const unsafe = /[\p{Cc}\p{Cf}\p{Cs}\p{Noncharacter_Code_Point}\p{Zl}\p{Zp}]/gu

/** Puts the text on one line, and escapes every unusual character in a way that is valid inside a JSON string. */
export function printable(text: string): string {
  return text.replace(unsafe, (character) => {
    if (character === '\n') return '\\n'
    return character === '\r' ? '\\r' : character.split('').map(escapeUnit).join('')
  })
}

export function printableJson(value: unknown): string {
  return JSON.stringify(value, undefined, 2).split('\n').map(printable).join('\n')
}
