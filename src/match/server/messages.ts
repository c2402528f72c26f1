import { z } from 'zod'
import { type JoinOptions, requestFromWire, type WireRequest } from '../colyseus/wire.ts'
import type { PlayerRequest } from '../rules/protocol.ts'

/** The limit on a WebSocket frame, and on the body of a request to join. */
export const MAX_MESSAGE_BYTES = 1024

const ticket = z.int().min(0)
const metres = z.number().min(-1e7).max(1e7)

const requestSchema: z.ZodType<WireRequest> = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('move'),
    ticket,
    time: z.number().min(0).max(1e10),
    position: z.tuple([metres, metres, metres]),
  }),
  z.strictObject({ type: z.enum(['synced', 'failed']), ticket }),
  z.strictObject({ type: z.literal('start'), mode: z.string().max(128) }),
])

/** Parses and validates the bytes of a request. It throws on anything else. */
export function readRequest(bytes: Uint8Array): PlayerRequest {
  const json: unknown = JSON.parse(new TextDecoder().decode(bytes))
  return requestFromWire(requestSchema.parse(json))
}

export const joinOptionsSchema: z.ZodType<JoinOptions> = z.object({
  room: z.string().min(1).max(64),
  name: z.string().max(128),
  build: z.string().max(64),
  protocol: z.int(),
})
