import type { RoomAddress } from './join-room.ts'

/** Release 0.1 stores its token under this key too, so a reload into a newer site keeps the player's slot. */
export const tokenKeyOf = ({ server, room }: RoomAddress, build: string): string =>
  `seamwalk seat ${server} ${room} ${build}`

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
