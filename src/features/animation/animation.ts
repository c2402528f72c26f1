import type { AnimationAction, AnimationClip } from 'three'
import type { LoadedZone, Plugin } from '../../world/api/index.ts'

/** The clips that can play together: each, in order, unless an earlier one already drives something that it drives. */
function compatibleClips(clips: readonly AnimationClip[]): AnimationClip[] {
  const driven = new Set<string>()
  const compatible: AnimationClip[] = []
  for (const clip of clips) {
    if (clip.tracks.some(({ name }) => driven.has(name))) continue
    for (const { name } of clip.tracks) driven.add(name)
    compatible.push(clip)
  }
  return compatible
}

/** Updates the mixers of the zones that are drawn and, with `autoplay`, loops their clips. */
export function animation(options: { readonly autoplay: boolean }): Plugin {
  const loops = new WeakMap<LoadedZone, AnimationAction[]>()
  const drawn = new Set<LoadedZone>()
  let clock = 0

  function* startLoops(zone: LoadedZone): Iterable<void> {
    const actions: AnimationAction[] = []
    loops.set(zone, actions)
    if (!options.autoplay) return
    for (const clip of compatibleClips(zone.idleAnimations)) {
      actions.push(zone.mixer.clipAction(clip).play())
      yield
    }
  }

  return {
    prepare: startLoops,
    zoneHidden: (zone) => void drawn.delete(zone),
    zoneShown(zone) {
      drawn.add(zone)
      if (!loops.has(zone)) for (const _ of startLoops(zone));
      // By the world's clock, so that the cells of one file stay in step, and a close-up goes on where its visual-only copy was.
      for (const action of loops.get(zone) ?? []) {
        if (action.isRunning()) action.time = clock % (action.getClip().duration || 1)
      }
      zone.mixer.update(0)
    },
    // Before the player moves, who may be standing on what it moves.
    update(seconds) {
      clock += seconds
      for (const { mixer } of drawn) mixer.update(seconds)
    },
  }
}
