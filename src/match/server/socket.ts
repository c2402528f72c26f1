import { type EventEmitter, once } from 'node:events'
import type { Client } from '@colyseus/core'

/** The part of a `ws` socket that Colyseus's types leave out. */
interface Socket extends EventEmitter {
  bufferedAmount: number
  ping(): void
  terminate(): void
}

/** As long as a page waits before it takes the server for silent. */
const PONG_TIMEOUT_MS = 3000

export const socketOf = (client: Client): Socket => client.ref as unknown as Socket

/** Pings a client's browser, which answers by itself even for a tab that is busy or in the background. */
export function answersPing(client: Client): Promise<boolean> {
  const socket = socketOf(client)
  socket.ping()
  return once(socket, 'pong', { signal: AbortSignal.timeout(PONG_TIMEOUT_MS) }).then(
    () => true,
    () => false,
  )
}
