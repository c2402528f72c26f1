import type { BakedZone } from '../bake-zone.ts'
import type { FileStore } from '../file-store.ts'
import { distantZoneOf } from '../sky/distant-parts.ts'
import type { ZoneChange } from '../sky/face-depth.ts'

/** The zones that one layer's sheets are captured from. */
export interface ZoneList {
  file: string
  /** What has come and gone since the list in an earlier file. Null if that is too much to be worth looking for. */
  changesSince(file: string): ZoneChange[] | null
}

const MOST_CHANGES = 1000

export function writeZoneList(all: readonly BakedZone[], layer: string | undefined, store: FileStore): ZoneList {
  // Another layer may be off, so it hides nothing.
  const zones = all.filter((zone) => zone.captureMesh && (zone.layer === layer || zone.layer === undefined))
  const lines = zones.map((zone) => JSON.stringify({ ...distantZoneOf(zone), isOccluder: zone.layer !== layer }))
  const current = store.put(lines.join('\n'), 'zones')
  const known = new Map<string, ZoneChange[] | null>([[current, []]])

  function compareWith(file: string): ZoneChange[] | null {
    const gone = new Set(store.get(file).toString().split('\n'))
    const added = lines.filter((line) => !gone.delete(line))
    if (gone.size + added.length > MOST_CHANGES) return null
    const read =
      (isGone: boolean) =>
      (line: string): ZoneChange => ({ ...JSON.parse(line), isGone })
    return [...gone].map(read(true)).concat(added.map(read(false)))
  }

  return {
    file: current,
    changesSince(file) {
      if (!known.has(file)) known.set(file, compareWith(file))
      return known.get(file) ?? null
    },
  }
}
