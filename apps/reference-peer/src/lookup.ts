// A hook runs after every failed command, so these two have a bundle of their own, a fraction of the size.
import { addHook } from './commands/hook.ts'
import { addSearch } from './commands/search.ts'
import { commandLine } from './run.ts'

export const main = commandLine([addSearch, addHook])
