import { type BakedWorld, type BakeOptions, bakeWorld } from '../../bake/bake-world.ts'
import { DEFAULT_CACHE, openCacheStore } from '../../bake/cache.ts'

export interface Updates {
  /** The whole world, or all its zones with the skyboxes, groups and navmesh of the bake before. */
  first: BakedWorld
  /** The whole world, if `first` is not. */
  second?: Promise<BakedWorld>
}

/** A bake whose cache was deleted under it has failed or lacks files, through no fault of the source. */
async function bakeWhole(options: BakeOptions): Promise<BakedWorld> {
  const store = openCacheStore(options.cache ?? DEFAULT_CACHE, options.source)
  const sentinel = store.put('', 'memo')
  const attempt = bakeWorld(options)
  await Promise.allSettled([attempt])
  return store.has(sentinel) || options.signal?.aborted ? attempt : bakeWhole(options)
}

/** Resolves as soon as there is something to show in the place of `earlier`. */
export function bakeInUpdates(options: Omit<BakeOptions, 'onZonesBaked'>): Promise<Updates> {
  return new Promise((resolve, reject) => {
    const whole: Promise<BakedWorld> = bakeWhole({
      ...options,
      onZonesBaked: (first) => resolve({ first, second: whole }),
    })
    whole.then((first) => resolve({ first }), reject)
  })
}
