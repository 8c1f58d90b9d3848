import type { HomeOptions } from '../../context/home.ts'
import type { ExamineOptions } from './examine.ts'
import type { Finding } from './finding.ts'

/** Looks over a home and its store, however broken, and creates and changes nothing. The checks load on first use. */
export const examineHome = async (home: HomeOptions, options: ExamineOptions = {}): Promise<Finding[]> =>
  (await import('./examine.ts')).examine(home, options)
