import { z } from 'zod'
import { requestFromWire, type WireRequest } from '../colyseus/wire.ts'
import type { PlayerRequest } from '../rules/protocol.ts'

/** Of a frame on the socket, and of the body of a request to join. */
export const LONGEST_MESSAGE = 1024
/** Twice the rate of moves, and a burst for those that a stalled line delivers together. */
export const MESSAGES = { perSecond: 40, burst: 400 }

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

/** Throws on anything but a request. */
export const readRequest = (bytes: Uint8Array): PlayerRequest =>
  requestFromWire(requestSchema.parse(JSON.parse(new TextDecoder().decode(bytes))))

export const joinOptionsSchema = z.object({
  room: z.string().min(1).max(64),
  name: z.string().max(128),
  build: z.string().max(64),
  protocol: z.int(),
})

export type JoinOptions = z.output<typeof joinOptionsSchema>

/** Returns a function that says whether one more may pass now. */
export function createLimiter({ perSecond, burst }: typeof MESSAGES): (cost?: number) => boolean {
  let [left, last] = [burst, performance.now()]
  return (cost = 1) => {
    const now = performance.now()
    left = Math.min(burst, left + ((now - last) / 1000) * perSecond)
    last = now
    if (left < cost) return false
    left -= cost
    return true
  }
}
