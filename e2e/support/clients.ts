import { Client, type Room } from '@colyseus/sdk'
import { sendRequest } from '../../src/match/colyseus/play-online.ts'
import { type Pose, PROTOCOL, type Request, ROOM_TYPE } from '../../src/match/rules/protocol.ts'
import type { FullView } from '../../src/match/rules/view.ts'

/** A player with no page, which speaks to a server as a page does. */
export interface Guest {
  room: Room
  /** Empty until the first news. */
  view: Partial<FullView>
  poses: Map<string, Pose>
  /** The code with which the connection ended. */
  closed: number | null
  /** Reports each order as carried out, at once. */
  obeys: boolean
  onPose?(pose: Pose): void
  send(request: Request): void
}

export function guestIn(room: Room): Guest {
  const guest: Guest = {
    room,
    view: {},
    poses: new Map(),
    closed: null,
    obeys: true,
    send: (request) => sendRequest(room, request),
  }
  room.reconnection.enabled = false
  room.onLeave((code) => Object.assign(guest, { closed: code }))
  room.onMessage('news', ({ view, poses = [] }) => {
    Object.assign(guest.view, view)
    if (view?.order && guest.obeys) guest.send({ type: 'synced', ticket: view.order.ticket })
    for (const pose of poses) {
      guest.poses.set(pose.id, pose)
      guest.onPose?.(pose)
    }
  })
  return guest
}

export const joinAsGuest = async (url: string, hello: object): Promise<Guest> =>
  guestIn(
    await new Client(url).joinOrCreate(ROOM_TYPE, {
      room: 'main',
      name: '',
      build: 'any',
      protocol: PROTOCOL,
      ...hello,
    }),
  )
