import { type Progress, SHELLS } from '../progress.ts'

/** As many as the cook asks for in her first words. */
export const STEW_MUSHROOMS = 3

function cook({ mushrooms, hasStew }: Progress): string | null {
  if (hasStew) return 'Mushroom stew, thanks to you!\nSit by the fire. There is plenty for everyone.'
  if (mushrooms >= STEW_MUSHROOMS) return 'Those mushrooms are just what I need. Bring them to the pot!'
  if (mushrooms === 0) return null
  return `A good start! The stew needs ${STEW_MUSHROOMS - mushrooms} more.\nThey like the shade, and the cave.`
}

function harbourMaster({ shells: { length: found } }: Progress): string | null {
  if (found >= SHELLS) return 'Every last shell! Nobody has done that in my time.\nStay as long as you like.'
  if (found === 0) return null
  return `That makes ${found} of the shells, and ${SHELLS - found} to go.\nIf your legs tire, open the map.`
}

function beachcomber({ shells }: Progress): string | null {
  return shells.includes('beach')
    ? 'You took the shell from under that crab’s nose!\nI shall go on admiring the crab.'
    : null
}

function oldSailor({ shells }: Progress): string | null {
  return shells.length >= SHELLS ? 'Look to the summit! I never thought to see that beacon burn again.' : null
}

/** What a villager says in place of their first words, once those no longer hold. */
const LATER_WORDS = new Map([
  ['Cook', cook],
  ['Harbour master', harbourMaster],
  ['Beachcomber', beachcomber],
  ['Old sailor', oldSailor],
])

/** What a villager says now, with a line break between the lines. */
export const wordsOf = (villager: string, firstWords: string, progress: Progress): string =>
  LATER_WORDS.get(villager)?.(progress) ?? firstWords
