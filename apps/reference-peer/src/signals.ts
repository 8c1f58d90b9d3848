import { A2AError } from '@a2a/core'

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

/** Fails with `message` on a request to stop, so that the command still closes what it has opened. */
export function unlessStopped<T>(work: Promise<T>, message: string): Promise<T> {
  return Promise.race([
    work,
    stopRequested().then(() => Promise.reject(new A2AError('interrupted', message))),
  ])
}
