import type { Vec3 } from '../../format/space.ts'
import type { Manager } from './manager.ts'
import type { PlayerSlot } from './player-slot.ts'
import { type FullView, viewOf } from './view.ts'

/** Moves and state deltas are each sent this many times a second. */
export const UPDATE_RATE = 20

/** All that a page can send. No request names a player: the sender is known from the connection. */
export type PlayerRequest =
  | { type: 'move'; sequence: number; time: number; position: Vec3 }
  | { type: 'synced' | 'failed'; sequence: number }
  | { type: 'start'; mode: string }
  | { type: 'rename'; name: string }

/** Where a player was, at a time on their own clock. A new `sequence` means that they were teleported there. */
export interface TimedPosition {
  id: string
  sequence: number
  time: number
  position: Vec3
  yaw: number
}

/** What has changed since the last delta that a page was sent. */
export interface StateDelta {
  /** The keys of the player's view that have a new value. */
  view?: Partial<FullView>
  /** Of the other players who have sent a move or been teleported. */
  poses?: TimedPosition[]
}

export function handleRequest(manager: Manager, id: string, request: PlayerRequest): void {
  if (request.type === 'move') manager.move(id, request.sequence, request.position, request.time)
  else if (request.type === 'start') manager.start(id, request.mode)
  else if (request.type === 'rename') manager.rename(id, request.name)
  else manager.reportLoad(id, request.sequence, request.type)
}

function posesOfOthers(manager: Manager, self: PlayerSlot): TimedPosition[] {
  const poses: TimedPosition[] = []
  for (const slot of manager.slots) {
    const { id, spawnCommand, time, position, yaw } = slot
    if (slot === self || !position || !manager.isInPlay(slot)) continue
    poses.push({ id, sequence: spawnCommand.sequence, time, position, yaw })
  }
  return poses
}

/** Returns a function that gives one player's next delta: the whole state at first, and null if nothing has changed. */
export function createDeltaTracker(manager: Manager, id: string): () => StateDelta | null {
  const sentJsonByKey = new Map<string, string>()
  let sentPosesById = new Map<string, TimedPosition>()

  function takeChangedEntries(view: FullView): [string, unknown][] {
    const changed: [string, unknown][] = []
    for (const [key, value] of Object.entries(view)) {
      const json = JSON.stringify(value)
      if (sentJsonByKey.get(key) === json) continue
      sentJsonByKey.set(key, json)
      changed.push([key, value])
    }
    return changed
  }

  function takeChangedPoses(poses: TimedPosition[]): TimedPosition[] {
    const changed = poses.filter((pose) => {
      const sent = sentPosesById.get(pose.id)
      return sent?.sequence !== pose.sequence || sent.time !== pose.time
    })
    sentPosesById = new Map(poses.map((pose) => [pose.id, pose]))
    return changed
  }

  return () => {
    const slot = manager.slots.find((each) => each.id === id)
    if (!slot) return null
    const entries = takeChangedEntries(viewOf(manager, slot))
    const poses = takeChangedPoses(posesOfOthers(manager, slot))
    if (entries.length === 0 && poses.length === 0) return null
    const delta: StateDelta = {}
    if (entries.length > 0) delta.view = Object.fromEntries(entries)
    if (poses.length > 0) delta.poses = poses
    return delta
  }
}
