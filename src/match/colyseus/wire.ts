// Protocol 1, as it is sent. Deployed sites talk to newer servers, so these names stay whatever the code calls them.
import type { Vec3 } from '../../format/space.ts'
import type { SpawnCommand } from '../rules/player-slot.ts'
import type { PlayerRequest, Pose, StateDelta } from '../rules/protocol.ts'
import type { FullView } from '../rules/view.ts'

/** Rises when a page and a server of different releases could no longer understand each other. */
export const PROTOCOL = 1
/** The name of the room's type in Colyseus. */
export const ROOM_TYPE = 'seamwalk'
/** The Colyseus message type of a page's request, which is sent as bytes of JSON. */
export const REQUEST_MESSAGE = 0
/** The Colyseus message type of a state delta. */
export const DELTA_MESSAGE = 'news'
/** Seconds for which a server keeps a dropped player's slot, and a page tries to get back to it. */
export const RECONNECT_SECONDS = 30

/** What a page sends when it asks to join a room. */
export interface JoinOptions {
  room: string
  /** The player's. */
  name: string
  /** Identifies the bake of the page's world. */
  build: string
  protocol: number
}

export type WireRequest =
  | { type: 'move'; ticket: number; time: number; position: Vec3 }
  | { type: 'synced' | 'failed'; ticket: number }
  | { type: 'start'; mode: string }

type WithTicket<Value> = Omit<Value, 'sequence'> & { ticket: number }

interface WireView extends Omit<FullView, 'spawnCommand' | 'hasModeScene'> {
  order: WithTicket<SpawnCommand>
  hasScene: boolean
}

export interface WireDelta {
  view?: Partial<WireView>
  poses?: WithTicket<Pose>[]
}

export function requestToWire(request: PlayerRequest): WireRequest {
  if (request.type === 'start') return request
  if (request.type !== 'move') return { type: request.type, ticket: request.sequence }
  return { type: 'move', ticket: request.sequence, time: request.time, position: request.position }
}

export function requestFromWire(request: WireRequest): PlayerRequest {
  if (request.type === 'start') return request
  if (request.type !== 'move') return { type: request.type, sequence: request.ticket }
  return { type: 'move', sequence: request.ticket, time: request.time, position: request.position }
}

function viewToWire({ spawnCommand, hasModeScene, ...unchanged }: Partial<FullView>): Partial<WireView> {
  const view: Partial<WireView> = unchanged
  if (spawnCommand) {
    const { sequence, ...rest } = spawnCommand
    view.order = { ticket: sequence, ...rest }
  }
  if (hasModeScene !== undefined) view.hasScene = hasModeScene
  return view
}

function viewFromWire({ order, hasScene, ...unchanged }: Partial<WireView>): Partial<FullView> {
  const view: Partial<FullView> = unchanged
  if (order) {
    const { ticket, ...rest } = order
    view.spawnCommand = { sequence: ticket, ...rest }
  }
  if (hasScene !== undefined) view.hasModeScene = hasScene
  return view
}

export function deltaToWire({ view, poses }: StateDelta): WireDelta {
  const wire: WireDelta = {}
  if (view) wire.view = viewToWire(view)
  if (poses) wire.poses = poses.map(({ id, sequence, ...rest }) => ({ id, ticket: sequence, ...rest }))
  return wire
}

export function deltaFromWire({ view, poses }: WireDelta): StateDelta {
  const delta: StateDelta = {}
  if (view) delta.view = viewFromWire(view)
  if (poses) delta.poses = poses.map(({ id, ticket, ...rest }) => ({ id, sequence: ticket, ...rest }))
  return delta
}
