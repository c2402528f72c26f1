const MAX_PLAYER_NAME_LENGTH = 24
const MAX_ROOM_NAME_LENGTH = 64

/** Characters that draw nothing: joiners, fillers, variation selectors and the empty Braille cell. */
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\u2800]/gu

const withSingleSpaces = (text: string): string => text.replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, ' ').trim()
const visiblePartOf = (text: string): string => withSingleSpaces(text.replace(INVISIBLE, '')).normalize()

/** Removes control and direction characters from a name, shortens it, and adds a number if it is taken. */
export function displayNameFor(typed: string, taken: readonly string[]): string {
  // Invisible characters stay in a name that has others, since emoji and some scripts are joined by them.
  const short = [...withSingleSpaces(typed.normalize())].slice(0, MAX_PLAYER_NAME_LENGTH).join('').trim()
  const base = visiblePartOf(short) ? short : 'Player'
  let name = base
  for (let copy = 2; taken.includes(name); copy++) name = `${base} ${copy}`
  return name
}

export const BAD_ROOM_NAME = `A room’s name needs 1 to ${MAX_ROOM_NAME_LENGTH} characters that can be seen.`

/** The room that a typed name means, whatever spaces and invisible characters came with it. Null if it means none. */
export function roomNameFor(typed: string): string | null {
  const name = visiblePartOf(typed)
  return name !== '' && name.length <= MAX_ROOM_NAME_LENGTH ? name : null
}
