/** One simple command of a line. `program` holds its subcommand too, such as `git push`. */
export type Step = {
  program: string
  /** It only looks at things or prepares the shell, and is seldom what a line is for. */
  isAuxiliary: boolean
  /** The line can pass although this step failed, as when its output is piped. */
  isStatusHidden: boolean
}

const maxLength = 20_000

const hereDocument = /<<-?\s*(['"]?)(\w+)\1([^\n]*)\n[\s\S]*?\n\s*\2\b/g
const token =
  /&&|\|\||\d?&?[<>]+&?\d?|[|;&()\n]|#[^\n]*|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\[\s\S]|[^\s|;&()<>"'\\])+/g
const separator = /^(?:&&|\|\||[|;&\n])$/
const redirection = /^\d?&?[<>]+$/

/** These run the command that follows them. */
const wrapper =
  /^(?:\w+=\S*|sudo|env|time|nice|nohup|exec|command|corepack|timeout(?: -\S+)* \S+|npx|bunx|uvx|(?:npm|pnpm|yarn|bundle) (?:exec|dlx)|(?:uv|poetry|pipenv|pdm) run|python[\d.]* -m)(?: -\S+)* (?=\S)/
const shell = /^(?:ba|z|da)?sh$/
const interpreter = /^(?:python|node|tsx|bun|deno|ruby|perl|php|(?:ba|z|da)?sh)$/
const scriptRunner = /^(?:npm|pnpm|yarn|bun)$/
const auxiliary =
  /^(?:cd|pushd|popd|export|set|unset|source|\.|echo|printf|true|sleep|pwd|ls|cat|head|tail|tee|less|wc|sort|cut|sed|awk|grep|rg|find|diff|cmp|test|\[+|which|type|stat)$/

/** Splits a shell's command line into its steps. It is a good guess, and not a shell's grammar. */
export function stepsOf(commandLine: string): Step[] {
  const tokens =
    commandLine.slice(0, maxLength).replace(hereDocument, '$3').replace(/\\\n/g, ' ').trim().match(token) ??
    []
  const commands: { words: string[]; endsWith?: string }[] = [{ words: [] }]
  for (const [index, text] of tokens.entries()) {
    const current = commands.at(-1) ?? { words: [] }
    if (separator.test(text)) {
      if (current.words.length === 0) continue
      current.endsWith = text
      commands.push({ words: [] })
    } else if (!/^(?:[()#]|\d?&?[<>])/.test(text) && !redirection.test(tokens[index - 1] ?? ''))
      current.words.push(text)
  }

  const whole = commands.filter(({ words }) => words.length > 0)
  return whole.flatMap(({ words }, index) => {
    const isStatusHidden = whole.slice(index, -1).some(({ endsWith }) => endsWith !== '&&')
    return stepsOfWords(words).map((step) => ({
      ...step,
      isStatusHidden: isStatusHidden || step.isStatusHidden,
    }))
  })
}

/** Gives the step that a failed line was for, which is the last one that does real work. */
export const mainStepOf = (steps: Step[]): Step | undefined =>
  steps.findLast(({ isAuxiliary }) => !isAuxiliary) ?? steps.at(-1)

const unquoted = (word: string): string => word.replace(/^(['"])([\s\S]*)\1$/, '$2')
const baseName = (path: string): string => path.replace(/^.*[/\\]|\.exe$/g, '')

function stepsOfWords(words: string[]): Step[] {
  const [first = '', flag = '', script = ''] = words
  if (shell.test(baseName(first)) && /^-\w*c$/.test(flag)) return stepsOf(unquoted(script))

  let line = words.map((word) => unquoted(word).replace(/\s/g, '_')).join(' ')
  for (let before = ''; line !== before; ) {
    before = line
    line = line.replace(/^(?!\w+=)\S*[/\\]/, '').replace(wrapper, '')
  }
  const [name = '', ...args] = line.split(' ')
  const program = baseName(name).replace(/^(python|pip)[\d.]+$/, '$1')
  const isAuxiliary = auxiliary.test(program) || program.includes('=')
  const subcommand = isAuxiliary ? undefined : subcommandOf(program, args)
  return [{ program: subcommand ? `${program} ${subcommand}` : program, isAuxiliary, isStatusHidden: false }]
}

function subcommandOf(program: string, args: string[]): string | undefined {
  // Asking for help passes whatever is wrong.
  if (args.some((arg) => arg === '--help' || arg === '--version')) return '--help'
  const mayTakeValue = (arg = '') => /^(?:-\w|--[\w-]+)$/.test(arg)
  const [first, second] = args.filter((arg, index) => !arg.startsWith('-') && !mayTakeValue(args[index - 1]))
  if (scriptRunner.test(program) && first === 'run') return second
  if (first === 'compose') return `${first} ${second ?? ''}`.trim()
  if (interpreter.test(program)) return first ? baseName(first) : args[0]
  return /^[a-z][\w:-]*$/i.test(first ?? '') ? first : undefined
}
