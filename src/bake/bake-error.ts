import { closest, distance } from 'fastest-levenshtein'
import { printableLines } from './printable.ts'

/** A fault in the user's input. Its message names the file, the cause and the fix, and is shown without a stack. */
export class BakeError extends Error {
  override name = 'BakeError'

  constructor(message: string, options?: ErrorOptions) {
    super(printableLines(message), options)
  }
}

/** ` Did you mean "x"?`, or nothing if no candidate is near. */
export function suggestion(word: string, candidates: readonly string[]): string {
  if (candidates.length === 0) return ''
  const lower = candidates.map((candidate) => candidate.toLowerCase())
  const best = closest(word.toLowerCase(), lower)
  const near = distance(word.toLowerCase(), best) <= Math.max(2, word.length / 2)
  return near ? ` Did you mean "${candidates[lower.indexOf(best)]}"?` : ''
}

/** Turns whatever reading or baking `label` threw into a message about that file. */
export function faultIn(label: string, thrown: unknown): BakeError {
  if (thrown instanceof BakeError) return thrown
  const cause = thrown instanceof Error ? thrown.message : String(thrown)
  return new BakeError(`${label} could not be read as glTF (${cause}). Export it again.`, { cause: thrown })
}

/** Collects the faults of one bake. Unless the bake is tolerant, the first ones end it. */
export interface FaultLog {
  readonly messages: string[]
  report(messages: readonly string[]): void
  /** For `catch`: reports a `BakeError`, and throws anything else again. */
  tolerate(error: unknown): null
}

export function createFaultLog(tolerant: boolean): FaultLog {
  const messages: string[] = []
  function report(found: readonly string[]): void {
    for (const message of found) messages.push(message)
    if (found.length > 0 && !tolerant) throw new BakeError(found.join('\n'))
  }
  function tolerate(error: unknown): null {
    if (!(error instanceof BakeError)) throw error
    report([error.message])
    return null
  }
  return { messages, report, tolerate }
}
