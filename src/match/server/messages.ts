import { z } from 'zod'
import { type JoinOptions, MAX_SENT_NAME_LENGTH, PAGE_IS_OLDER, PROTOCOL, SERVER_IS_OLDER } from '../colyseus/wire.ts'
import { BAD_ROOM_NAME, roomNameFor } from '../rules/names.ts'
import type { PlayerRequest } from '../rules/protocol.ts'

/** The limit on a WebSocket frame, and on the body of a request to join. */
export const MAX_MESSAGE_BYTES = 1024

const sequence = z.int().min(0)
const name = z.string().max(MAX_SENT_NAME_LENGTH)
const metres = z.number().min(-1e7).max(1e7)

const requestSchema: z.ZodType<PlayerRequest> = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('move'),
    sequence,
    time: z.number().min(0).max(1e10),
    position: z.tuple([metres, metres, metres]),
  }),
  z.strictObject({ type: z.enum(['synced', 'failed']), sequence }),
  z.strictObject({ type: z.literal('start'), mode: z.string().max(128) }),
  z.strictObject({ type: z.literal('rename'), name }),
])

/** Parses and validates the bytes of a request. It throws on anything else. */
export function readRequest(bytes: Uint8Array): PlayerRequest {
  const json: unknown = JSON.parse(new TextDecoder().decode(bytes))
  return requestSchema.parse(json)
}

const protocolSchema = z.object({ protocol: z.int() })
const joinOptionsSchema: z.ZodType<JoinOptions> = protocolSchema.extend({
  room: z.string(),
  name,
  build: z.string().max(64),
  browserId: z.string().min(1).max(64),
})

/** Why a request to join is refused, in words for the player. Null if it is well formed. */
export function problemWithJoin(options: unknown): string | null {
  // The protocol is read first and alone, since another release may send other keys.
  const protocol = protocolSchema.safeParse(options).data?.protocol ?? PROTOCOL
  if (protocol !== PROTOCOL) return protocol < PROTOCOL ? PAGE_IS_OLDER : SERVER_IS_OLDER
  const { data } = joinOptionsSchema.safeParse(options)
  if (!data) return 'That is no request to join a Seamwalk game.'
  return roomNameFor(data.room) === data.room ? null : BAD_ROOM_NAME
}
