import type { StateEntry } from 'seamwalk/react'

export const SHELLS = 8

/** What the player has done, in all zones, loaded or not. */
export interface Progress {
  /** The zone of each shell that was found. */
  shells: string[]
  mushrooms: number
  hasStew: boolean
}

/** What a pickup's zone remembers once it is gone. Saves hold these words. */
export const takenValueOf = (kind: string): string => `took a ${kind}`

export function progressOf(entries: readonly StateEntry[]): Progress {
  const taken = (kind: string): StateEntry[] => entries.filter(({ value }) => value === takenValueOf(kind))
  return {
    shells: taken('shell').map(({ zone }) => zone),
    mushrooms: taken('mushroom').length,
    hasStew: entries.some(({ key, value }) => /^pot\b/.test(key) && value === true),
  }
}
