import type { RoomAddress } from './join-room.ts'
import { PROTOCOL } from './wire.ts'

/** A reconnection checks neither the build nor the protocol, so a page that has another must not find the token. */
export const tokenKeyOf = ({ server, room }: RoomAddress, build: string): string =>
  `seamwalk token ${PROTOCOL} ${server} ${room} ${build}`

/**
 * Lets a reloaded page reconnect to its slot. Returns the token that was stored before the reload, and stores the
 * current one as this page unloads. None is stored in between, so a duplicated tab does not take the slot.
 */
export function carryTokenOverReload(
  key: string,
  currentToken: () => string | null,
  signal: AbortSignal,
): string | null {
  try {
    const storage = sessionStorage
    window.addEventListener('pagehide', () => storage.setItem(key, currentToken() ?? ''), { signal })
    // For a page that comes back from the back/forward cache.
    window.addEventListener('pageshow', () => storage.removeItem(key), { signal })
    const stored = storage.getItem(key)
    storage.removeItem(key)
    return stored || null
  } catch {
    // A page that is denied storage joins as a newcomer.
    return null
  }
}

/** The same in all of a browser's tabs. Each server gets another, since a link can name any server. */
export function browserIdFor(server: string): string {
  const key = `seamwalk browser ${server}`
  // `randomUUID` is missing from a page that is served over plain HTTP.
  const created = crypto.getRandomValues(new Uint32Array(4)).join('-')
  try {
    const id = localStorage.getItem(key) ?? created
    localStorage.setItem(key, id)
    return id
  } catch {
    // A page that is denied storage is a newcomer each time.
    return created
  }
}
