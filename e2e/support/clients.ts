import { Client, type Room } from '@colyseus/sdk'
import { sendRequest } from '../../src/match/colyseus/colyseus-transport.ts'
import { DELTA_MESSAGE, PROTOCOL, ROOM_TYPE } from '../../src/match/colyseus/wire.ts'
import type { PlayerRequest, StateDelta, TimedPosition } from '../../src/match/rules/protocol.ts'
import type { FullView } from '../../src/match/rules/view.ts'

/** A player with no page, which speaks to a server as a page does. */
export interface HeadlessClient {
  room: Room
  /** Empty until the first state delta. */
  view: Partial<FullView>
  poses: Map<string, TimedPosition>
  /** The code with which the connection ended. */
  closed: number | null
  /** Whether it answers each spawn command with `synced` at once. */
  reportsSynced: boolean
  onPose?(pose: TimedPosition): void
  send(request: PlayerRequest): void
}

export function attachHeadlessClient(room: Room): HeadlessClient {
  const client: HeadlessClient = {
    room,
    view: {},
    poses: new Map(),
    closed: null,
    reportsSynced: true,
    send: (request) => sendRequest(room, request),
  }
  room.reconnection.enabled = false
  room.onLeave((code) => {
    client.closed = code
  })
  room.onMessage(DELTA_MESSAGE, ({ view, poses = [] }: StateDelta) => {
    // Merged in place, because tests keep a reference to the view while they poll it.
    Object.assign(client.view, view)
    if (view?.spawnCommand && client.reportsSynced)
      client.send({ type: 'synced', sequence: view.spawnCommand.sequence })
    for (const pose of poses) {
      client.poses.set(pose.id, pose)
      client.onPose?.(pose)
    }
  })
  return client
}

let joins = 0

/** Each join has an address of its own, as if a proxy had named it, so that they do not share one limit. */
export async function joinHeadless(url: string, options: object): Promise<HeadlessClient> {
  joins++
  const defaults = { room: 'main', name: '', build: 'any', browserId: `browser ${joins}`, protocol: PROTOCOL }
  const headers = { 'x-forwarded-for': `2001:db8::${joins.toString(16)}` }
  const room = await new Client(url, { headers }).joinOrCreate(ROOM_TYPE, { ...defaults, ...options })
  return attachHeadlessClient(room)
}
