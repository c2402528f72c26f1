import type { Vec3 } from '../../format/space.ts'
import type { Manager } from './manager.ts'
import { type FullView, viewOf } from './view.ts'

/** Rises when a page and a server of different releases could no longer understand each other. */
export const PROTOCOL = 1
/** What Colyseus calls the kind of room. */
export const ROOM_TYPE = 'seamwalk'
/** Moves and news each go this many times a second. */
export const UPDATE_RATE = 20

/** All that a page can say. None of it names a player: the connection does. */
export type Request =
  | { type: 'move'; ticket: number; time: number; position: Vec3 }
  | { type: 'synced' | 'failed'; ticket: number }
  | { type: 'start'; mode: string }

/** Where a player was, at a time on their own clock. A new `ticket` means that they were put there. */
export interface Pose {
  id: string
  ticket: number
  time: number
  position: Vec3
  yaw: number
}

/** What has changed since a page was last told. */
export interface News {
  view?: Partial<FullView>
  poses?: Pose[]
}

export function hear(manager: Manager, id: string, request: Request): void {
  if (request.type === 'move') manager.move(id, request.ticket, request.position, request.time)
  else if (request.type === 'start') manager.start(id, request.mode)
  else manager.report(id, request.ticket, request.type)
}

/** Returns a function that gives one player's news: all of it the first time, and null when there is none. */
export function createReporter(manager: Manager, id: string): () => News | null {
  const told = new Map<string, string>()
  let posed = new Map<string, string>()
  return () => {
    const seat = manager.seats.find((each) => each.id === id)
    if (!seat) return null
    const changes = Object.entries(viewOf(manager, seat)).filter(([key, value]) => {
      const text = JSON.stringify(value)
      return told.get(key) !== text && told.set(key, text)
    })
    const all = manager.seats.flatMap((each): Pose[] => {
      const { position, time, yaw, order } = each
      const isSeen = each !== seat && position && manager.isInPlay(each)
      return isSeen ? [{ id: each.id, ticket: order.ticket, time, position, yaw }] : []
    })
    const stampOf = ({ ticket, time }: Pose): string => `${ticket} ${time}`
    const poses = all.filter((pose) => posed.get(pose.id) !== stampOf(pose))
    posed = new Map(all.map((pose) => [pose.id, stampOf(pose)]))
    if (changes.length + poses.length === 0) return null
    return { ...(changes.length > 0 && { view: Object.fromEntries(changes) }), ...(poses.length > 0 && { poses }) }
  }
}
