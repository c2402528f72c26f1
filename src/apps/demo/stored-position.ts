import type { Vec3 } from 'seamwalk/react'

/** Apart from the save, since it is needed before the world opens. */
const KEY = 'seamwalk island position'

/** Where the player last stood, if that is known. */
export function readLastPosition(): Vec3 | undefined {
  try {
    const stored: unknown = JSON.parse(localStorage.getItem(KEY) ?? 'null')
    return Array.isArray(stored) && stored.length === 3 && stored.every(Number.isFinite) ? (stored as Vec3) : undefined
  } catch {
    // The text is damaged, or the browser forbids storage.
    return undefined
  }
}

export function writeLastPosition(position: Vec3 | null): void {
  try {
    localStorage.setItem(KEY, JSON.stringify(position))
  } catch {
    // Storage is full or forbidden, which the save reports.
  }
}
