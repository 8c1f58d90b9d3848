// Few runs copy a store, and a search that starts cold should not load the code for it.

export const backUpStore: typeof import('./backup.ts').backUpStore = async (...given) =>
  (await import('./backup.ts')).backUpStore(...given)

export const restoreStore: typeof import('./restore.ts').restoreStore = async (...given) =>
  (await import('./restore.ts')).restoreStore(...given)

export const moveStore: typeof import('./move.ts').moveStore = async (...given) =>
  (await import('./move.ts')).moveStore(...given)
