import type { Area, Mode, Timer } from './mode.ts'

export const LOBBY = 'lobby'
/** So that walking across an area starts nothing. */
const DWELL_SECONDS = 2

/** The lobby of a game that has no `modes/lobby.ts`. Standing in a trigger that is named after a mode starts it. */
export const lobby: Mode = {
  round(round) {
    const waits = new Map<Area, { title: string; timer: Timer }>()
    for (const { name, title } of round.modes) {
      for (const area of round.areas(name).filter((each) => each.name.length === name.length)) {
        area.onEnter(() => {
          if (!waits.has(area)) waits.set(area, { title, timer: round.timer(DWELL_SECONDS, () => round.start(name)) })
        })
      }
    }
    return {
      update() {
        for (const [area, { timer }] of waits) if (area.players().length === 0 && waits.delete(area)) timer.cancel()
      },
      hint() {
        const wait = [...waits.values()].find(({ timer }) => timer.left > 0)
        return wait && `${wait.title} starts in ${Math.ceil(wait.timer.left)}…`
      },
    }
  },
}
