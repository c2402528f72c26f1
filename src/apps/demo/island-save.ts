import type { SaveOptions, Vec3 } from 'seamwalk/react'
import type { Plugin } from 'seamwalk/three'
import { SETTINGS } from './settings.ts'

/** Release 0.2 kept the player's place here, apart from the save. */
const EARLIER_KEY = 'seamwalk island position'

/** Reads it once: from then on, the save has the place. */
function takeEarlierPosition(): Vec3 | null {
  try {
    const stored: unknown = JSON.parse(localStorage.getItem(EARLIER_KEY) ?? 'null')
    localStorage.removeItem(EARLIER_KEY)
    return Array.isArray(stored) && stored.length === 3 && stored.every(Number.isFinite) ? (stored as Vec3) : null
  } catch {
    // The text is damaged, or the browser forbids storage.
    return null
  }
}

/** A vehicle's body is fixed ground until it first moves, and a reload in it would begin a ride. */
let isAtVehicle = false

/** Tools ask for the canvas alone, and expect the same start each time. */
export const SAVE: SaveOptions = { key: 'seamwalk island', version: 1, pose: SETTINGS.hasUi && (() => !isAtVehicle) }

export const savePlugin: Plugin = {
  setup: ({ world, setStart }) => ({
    worldOpened() {
      const position = SETTINGS.hasUi ? takeEarlierPosition() : null
      if (position) setStart(position)
    },
    dispose: world.on('atVehicle', ({ isAt }) => {
      isAtVehicle = isAt
    }),
  }),
}
