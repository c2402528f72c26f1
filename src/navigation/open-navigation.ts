import { FILES_FOLDER, MANIFEST_FILE } from '../format/manifest.ts'
import { readManifest } from '../format/manifest-file.ts'
import { readPublished } from '../format/pack.ts'
import type { Vec3 } from '../format/space.ts'
import { Navigator } from './navigator.ts'
import type { Routes } from './types.ts'

export const NO_NAVMESH =
  'This world has no navmesh. Bake it with this Seamwalk, and without `"navigation": false` in its world.json.'

/** Navigation with no page. */
export interface HeadlessNavigation extends Routes {
  /** Moves the agents. Those near one of `observers` follow the ground, and avoid each other and it. */
  update(seconds: number, observers?: readonly Vec3[]): void
  dispose(): void
}

/** `read` is given the paths of files in a baked world's folder, such as `seamwalk.json`. */
export async function openNavigation(
  read: (path: string) => Promise<Uint8Array>,
  { layers }: { layers?: readonly string[] } = {},
): Promise<HeadlessNavigation> {
  const { navmesh } = readManifest(new TextDecoder().decode(await read(MANIFEST_FILE)), MANIFEST_FILE)
  if (!navmesh) throw new Error(NO_NAVMESH)
  const navigator = new Navigator()
  const readBaked = (file: string): Promise<Uint8Array> => read(`${FILES_FOLDER}/${file}`)
  navigator.open({ file: navmesh, layers, read: (file, pack) => readPublished(readBaked, file, pack) })
  const { findRoute, nearestGround, nearestFreeGround, addAgent } = navigator
  const update: HeadlessNavigation['update'] = (seconds, observers) => navigator.update(seconds, observers)
  return { findRoute, nearestGround, nearestFreeGround, addAgent, update, dispose: () => navigator.close() }
}
