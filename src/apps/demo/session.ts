/** Where and as whom to play. With no server, the game runs in the page. */
export interface Session {
  server: string
  room: string
  name: string
}

const KEYS = ['server', 'room', 'name'] as const

export function sessionInUrl(): Session {
  const query = new URLSearchParams(location.search)
  const [server, room, name] = KEYS.map((key) => query.get(key) ?? '')
  return { server, room, name }
}

/** This page's URL, with a session in it. */
export function urlOf(session: Session): string {
  const url = new URL(location.href)
  for (const key of KEYS) {
    if (session[key]) url.searchParams.set(key, session[key])
    else url.searchParams.delete(key)
  }
  return url.href
}
