/** A program's text, with its imports of our packages pointed at their builds, so that it runs from any folder. */
export const withBuiltImports = (program) =>
  program.replace(/'@a2a\/(\w+)'/g, (_, name) =>
    JSON.stringify(new URL(`../../${name}/dist/index.js`, import.meta.url)),
  )
