import type { Area, Mode, Timer } from './mode.ts'

export const LOBBY = 'lobby'
/** A player must stay in an area this long, so that walking across it starts nothing. */
const DWELL_SECONDS = 2

/** The lobby of a game that has no `modes/lobby.ts`. Standing in a trigger that is named after a mode starts it. */
export const lobby: Mode = {
  round(round) {
    const countdowns = new Map<Area, { title: string; timer: Timer }>()
    for (const { name, title } of round.modes) {
      // `areas` matches by prefix, so a name of the same length is the whole name.
      const areas = round.areas(name).filter((area) => area.name.length === name.length)
      for (const area of areas) {
        area.onEnter(() => {
          if (countdowns.has(area)) return
          const timer = round.timer(DWELL_SECONDS, () => round.start(name))
          countdowns.set(area, { title, timer })
        })
      }
    }
    return {
      update() {
        for (const [area, { timer }] of countdowns) {
          if (area.players().length > 0) continue
          countdowns.delete(area)
          timer.cancel()
        }
      },
      hint() {
        const running = [...countdowns.values()].find(({ timer }) => timer.left > 0)
        return running && `${running.title} starts in ${Math.ceil(running.timer.left)}…`
      },
    }
  },
}
