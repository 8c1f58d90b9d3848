const stopSignals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** Resolves on the first request to stop. A second one finds no handler, and so ends the process at once. */
export function stopRequested(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => {
    const stop = (signal: NodeJS.Signals) => {
      for (const name of stopSignals) process.off(name, stop)
      resolve(signal)
    }
    for (const name of stopSignals) process.on(name, stop)
  })
}
