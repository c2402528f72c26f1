import type { Vec3 } from '../../format/space.ts'
import type { Manager } from './manager.ts'
import { type FullView, viewOf } from './view.ts'

/** Moves and news each go this many times a second. */
export const UPDATE_RATE = 20

/** All that a page can say. None of it names a player: the connection does. */
export type PlayerRequest =
  | { type: 'move'; sequence: number; time: number; position: Vec3 }
  | { type: 'synced' | 'failed'; sequence: number }
  | { type: 'start'; mode: string }

/** Where a player was, at a time on their own clock. A new `sequence` means that they were put there. */
export interface Pose {
  id: string
  sequence: number
  time: number
  position: Vec3
  yaw: number
}

/** What has changed since a page was last told. */
export interface StateDelta {
  view?: Partial<FullView>
  poses?: Pose[]
}

export function handleRequest(manager: Manager, id: string, request: PlayerRequest): void {
  if (request.type === 'move') manager.move(id, request.sequence, request.position, request.time)
  else if (request.type === 'start') manager.start(id, request.mode)
  else manager.report(id, request.sequence, request.type)
}

/** Returns a function that gives one player's news: all of it the first time, and null when there is none. */
export function createDeltaTracker(manager: Manager, id: string): () => StateDelta | null {
  const told = new Map<string, string>()
  let posed = new Map<string, string>()
  return () => {
    const slot = manager.slots.find((each) => each.id === id)
    if (!slot) return null
    const changes = Object.entries(viewOf(manager, slot)).filter(([key, value]) => {
      const text = JSON.stringify(value)
      return told.get(key) !== text && told.set(key, text)
    })
    const all = manager.slots.flatMap((each): Pose[] => {
      const { position, time, yaw, spawnCommand } = each
      const isSeen = each !== slot && position && manager.isInPlay(each)
      return isSeen ? [{ id: each.id, sequence: spawnCommand.sequence, time, position, yaw }] : []
    })
    const stampOf = ({ sequence, time }: Pose): string => `${sequence} ${time}`
    const poses = all.filter((pose) => posed.get(pose.id) !== stampOf(pose))
    posed = new Map(all.map((pose) => [pose.id, stampOf(pose)]))
    if (changes.length + poses.length === 0) return null
    return { ...(changes.length > 0 && { view: Object.fromEntries(changes) }), ...(poses.length > 0 && { poses }) }
  }
}
