import type { Plugin } from '../../world/api/index.ts'
import { NoteFinder } from './note-finder.ts'
import { NotesView } from './notes-view.ts'

export interface NotesOptions {
  /** Metres up to which a note is shown. Default 25. */
  distance?: number
  /** The name of the button that closes a note. Default: "Close". */
  closeLabel?: string
}

/** Shows a hotspot on each object that has a `title`, which opens its `text` and `link`. Walls hide it. */
export function notes({ distance = 25, closeLabel = 'Close' }: NotesOptions = {}): Plugin {
  if (!(distance > 0)) throw new Error(`The distance of notes is a number of metres above 0, and is ${distance}.`)
  return {
    setup({ world, host }) {
      const finder = new NoteFinder(world, distance)
      let view: NotesView | undefined
      return {
        zoneShown: (zone) => finder.add(zone),
        zoneHidden: (zone) => finder.remove(zone),
        lateUpdate(seconds) {
          finder.update(host.camera(), seconds)
          if (finder.seen.length > 0) view ??= new NotesView(host.renderer.domElement, closeLabel)
          view?.update(finder)
        },
        isSettled: () => finder.isSettled,
        dispose: () => view?.dispose(),
      }
    },
  }
}
