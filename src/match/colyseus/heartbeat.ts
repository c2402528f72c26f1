import type { Room } from '@colyseus/sdk'

export interface HeartbeatListeners {
  onSilent(): void
  /** The server has been heard again after `onSilent`. */
  onHeard(): void
  /** The silence has lasted so long that the socket should be given up. */
  onLost(): void
}

export interface Heartbeat {
  /** Call it for any message from the server. */
  hear(): void
  dispose(): void
}

const SILENT_AFTER_PINGS = 3
const LOST_AFTER_PINGS = 6

/**
 * Pings a server, since a browser keeps a dead socket open for minutes. It counts unanswered pings and not time, so that
 * a page which has itself been busy or asleep does not blame the server.
 */
export function startHeartbeat(room: Room, intervalMs: number, listeners: HeartbeatListeners): Heartbeat {
  let unanswered = 0

  function hear(): void {
    const wasSilent = unanswered > SILENT_AFTER_PINGS
    unanswered = 0
    if (wasSilent) listeners.onHeard()
  }

  const timer = setInterval(() => {
    const missed = unanswered
    unanswered++
    room.ping(hear)
    if (missed === SILENT_AFTER_PINGS) listeners.onSilent()
    if (missed === LOST_AFTER_PINGS) listeners.onLost()
  }, intervalMs)
  return { hear, dispose: () => clearInterval(timer) }
}
