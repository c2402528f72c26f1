/** Rises when a page and a server of different releases could no longer understand each other. */
export const PROTOCOL = 2
/** The name of the room's type in Colyseus. */
export const ROOM_TYPE = 'seamwalk'
/** The Colyseus message type of a page's request, which is sent as bytes of JSON. */
export const REQUEST_MESSAGE = 0
/** The Colyseus message type of a state delta. */
export const DELTA_MESSAGE = 'delta'
/** Seconds for which a server keeps a dropped player's slot, and a page tries to get back to it. */
export const RECONNECT_SECONDS = 30
/** A player's name is cut to this before it is sent, so that a message stays within its limit. */
export const MAX_SENT_NAME_LENGTH = 128

export const SERVER_IS_OLDER =
  'The server runs an older release of Seamwalk than this page. Ask its owner to upgrade it.'
export const PAGE_IS_OLDER =
  'This page runs an older release of Seamwalk than the server. Reload it, or ask its owner to upgrade it.'

/** What a page sends when it asks to join a room. */
export interface JoinOptions {
  room: string
  /** The player's. Empty if they have given none. */
  name: string
  /** Identifies the bake of the page's world. */
  build: string
  /** A secret by which the server knows a player who opens the page again. */
  browserId: string
  protocol: number
}
