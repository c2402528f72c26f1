import type { WorldCache, WorldCues } from '../../world/api/index.ts'
import { withoutQuery } from '../../world/api/index.ts'
import { createSpeaker, type Speaker } from './speaker.ts'

/** Safari plays a blob only if it has a type. By extension, where that is not the type's own name. */
const SUBTYPES: Record<string, string> = { m4a: 'mp4', mp3: 'mpeg', oga: 'ogg', opus: 'ogg' }
/** More than can be heard at once in a cross-fade. */
const MOST_COPIES = 4

/** A speaker that streams a world's track from the host once, and from then on plays the copy that is kept. */
export function createCachingSpeaker(cache: WorldCache, onError: (error: Error) => void): Speaker {
  /** Object URLs, by the track's own. The one that was used last is last. */
  const copies = new Map<string, string>()
  let wanted: WorldCues['audio'] | null = null
  /** A Content Security Policy may refuse object URLs. */
  let areCopiesRefused = false
  const speaker = createSpeaker({
    onBuffered: (src) => void cache.add(src),
    onError(error, src) {
      if (![...copies.values()].includes(src)) return onError(error)
      areCopiesRefused = true
      if (wanted) speaker.play(wanted)
    },
  })

  function dropCopies(but: number): void {
    for (const [src, copy] of copies) {
      if (copies.size <= but) return
      URL.revokeObjectURL(copy)
      copies.delete(src)
    }
  }

  function addCopy(src: string, kept: Blob): string {
    const extension = withoutQuery(src).split('.').pop() as string
    const copy = URL.createObjectURL(kept.slice(0, kept.size, `audio/${SUBTYPES[extension] ?? extension}`))
    copies.set(src, copy)
    dropCopies(MOST_COPIES)
    return copy
  }

  async function playMusic(cue: WorldCues['audio'], src: string): Promise<void> {
    const copy = copies.get(src)
    if (copy) {
      copies.delete(src)
      copies.set(src, copy)
      return speaker.play({ ...cue, src: copy })
    }
    const kept = await cache.get(src)
    if (cue === wanted) speaker.play(kept ? { ...cue, src: addCopy(src, kept) } : cue)
  }

  return {
    play(cue) {
      if (cue.kind === 'music') wanted = cue
      if (cue.kind === 'music' && cue.src && !areCopiesRefused) void playMusic(cue, cue.src)
      else speaker.play(cue)
    },
    setVolume: speaker.setVolume,
    dispose() {
      wanted = null
      speaker.dispose()
      dropCopies(0)
    },
  }
}
