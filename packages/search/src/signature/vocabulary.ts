// The English that tools use when they fail. It names no tool, so that it holds for those that we have never seen.

const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/))

export const negations = setOf(
  "not no never cannot can't couldn't doesn't didn't isn't won't unable without non",
)

/** Any of these makes a line a statement that something went wrong. */
export const troubleWords = setOf(`
  error errors err problem exception fatal panic panicked fail fails failed failure failing abort aborted crash crashed killed fault
  denied refused refusing rejected declined forbidden unauthorized invalid illegal bad wrong incorrect malformed corrupt
  corrupted broken missing undefined unresolved undeclared unknown unrecognized unrecognised unsupported unexpected expected
  unterminated unmatched unbalanced unbound uncaught unhandled unreachable unavailable unmet unused incompatible mismatch
  mismatched conflict conflicts conflicting duplicate ambiguous already exceeded exceeds exhausted overflow timeout timed
  deadlock locked busy violates violation insufficient too must requires multiple circular cycle nothing neither assert
  误 败 无 未`)

/** A line with one of these says that something is absent, so its name may be what has to be supplied. */
export const absence =
  /\b(?:no|not(?! match)|missing|undefined|unresolved|undeclared|unknown|unrecogni[sz]ed|unbound|cannot|can't|couldn't|doesn't|unable|failed to|unset|requires?|KeyError|ENOENT|\w*(?:NotFound|NoSuch|NoClass)\w*)\b/i

/** Things that come from outside a project, so that another name means another fix. */
export const externalThings = setOf(`
  module package library lib header command executable program binary symbol reference extension plugin preset crate gem
  distribution driver dependency artifact dialect loader transformer reporter encoding resolve import`)

/** Things that a project names for itself, so that another name is the same mistake elsewhere. */
export const localThings = setOf(`
  table relation column index constraint database schema role user variable method struct field property attribute member key
  parameter argument branch remote refspec target script task directory folder project service container host thread test`)

/** The word after one of these is a name, even if it is not quoted. */
export const namedThings = new Set([
  ...[...externalThings].filter((thing) => thing !== 'resolve' && thing !== 'import'),
  ...localThings,
  ...setOf('function subroutine class type trait interface tag file spawn name named called'),
])

/** These say what a value was, which decides the fix wherever they stand. */
export const emptyValues = setOf('none nonetype null undefined nil nan promise coroutine')

export const builtInTypes = setOf(`
  str string int integer number float double bool boolean bytes list dict tuple set array object function datetime date
  decimal char short long bigint symbol unknown any never void`)

/** A fix with one of these supplies something that was absent. */
export const supplying =
  /\b(?:(?:re)?install\w*|import(?:ed)?|\d+\.\d+|include(?= ?[<"])|link|export|enable|upgrade|downgrade|version|derive|impl|implement|polyfill|class ?path|dependenc(?:y|ies)|extensions?|globals\.|(?:go get|add) [^\s./@-]*[./@-]\S+|(?:npm|pnpm|yarn|cargo|uv|poetry|bundle) (?:add|i))\b|(?:^|[\s`'"])-l\w|\b(?:use|using|require) \w+::\w/i

/** These leave no doubt that what is supplied comes from outside the project. */
export const installing = /install|\b(?:link|upgrade|downgrade|extension|dependenc)/i

/** Many unrelated failures share these, so none tells its cause without more. */
export const genericCodes = setOf(`
  typeerror valueerror runtimeerror runtimeexception assertionerror keyerror indexerror attributeerror nameerror importerror
  modulenotfounderror referenceerror syntaxerror rangeerror oserror ioerror ioexception filenotfounderror permissionerror
  operationalerror programmingerror integrityerror validationerror illegalargumentexception illegalstateexception
  nullpointerexception classnotfoundexception noclassdeffounderror enoent eacces eperm einval elifecycle module_not_found`)

export const genericClause =
  /^(?:no such file or directory|permission denied|operation not permitted|invalid argument|file exists|syntax error|(?:command |file )?not found|(?:build|tests?|compilation) (?:failed|failure))$/i

/** In a sentence, these lead into a quotation or away from it. */
export const linkingWords = setOf(`
  with says said saying reports reported prints printed shows gives gave gets got raises raised throws threw hits complains answers warns tells logs
  claims about of by is was error fails failed because when whenever while although though even after before since until if so but and that on in
  at for from during`)
