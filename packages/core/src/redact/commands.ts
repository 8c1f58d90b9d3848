import { isPlaceholder } from './placeholders.ts'
import { marker, type Rule, tail } from './rule.ts'

/** Commands that take a password by a flag whose name does not say so, and what leads up to the password. */
const passwordFlags: [command: string, flag: string][] = [
  ['curl', String.raw`(?:-[a-zA-Z]{0,4}u|--user|--proxy-user)[ =]?["']?[^\s:"'[]{0,128}:(?!//)`],
  [
    'mysql(?:dump|admin|import|check|sh)?|mariadb(?:-dump)?|7z',
    String.raw`-p(?!\d{1,5}:\d|(?:ort|assword|rotocol)\b)`,
  ],
  ['(?:docker|podman|az|oc|cf|registry) login|mongo(?:sh|dump|restore)?', String.raw`-p (?!\d{1,5}:\d)`],
  ['sshpass', '(?<=sshpass )-p ?'],
  ['redis-cli', '-a '],
  ['sqlcmd', '-P '],
  ['openssl', '-pass(?:in|out)? pass:'],
  ['IDENTIFIED|identified', "(?:BY|by) (?=')"],
]

const argument = String.raw`(?<=')[^'\n]{1,256}(?=')|(?<=")[^"\n]{1,256}(?=")|(?:\$\{\{[^}\n]{0,80}\}\}|\$\([^)\n]{0,80}\)|[^\s"'\x60])+`

/** Up to the end of the line, continuations included, or to the next command. */
const restOfCommand = String.raw` (?:\\\r?\n|(?![;|&] )[^\n\x60])*`

function commandRule([command, flag]: [string, string]): Rule {
  const flagged = new RegExp(`([ \\t]${flag}["']?)(${argument})`, 'g')
  return {
    pattern: new RegExp(`(?:${command})${restOfCommand}`, 'g'),
    judge(match) {
      const replacement = match[0].replace(flagged, (whole, lead: string, password: string) =>
        password.startsWith('-') || isPlaceholder(password) ? whole : lead + marker('password'),
      )
      return replacement === match[0] ? undefined : { ...tail(match, 'password'), replacement }
    },
  }
}

export const commandRules = (): Rule[] => passwordFlags.map(commandRule)
