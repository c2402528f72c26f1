import type { Manifest, ModeScene } from '../../format/manifest.ts'
import type { Rulebook } from '../../match/rules/rulebook.ts'
import type { BakedSource } from '../bake-files.ts'
import type { FileStore } from '../file-store.ts'
import { bundleRules } from './bundle-rules.ts'
import type { ModeFiles } from './find-modes.ts'

export interface BakedGame {
  /** What the manifest says of the modes. */
  entry: Manifest['game']
  rulebook: Rulebook
  /** The files that the rules were bundled from. */
  inputs: string[]
}

/** Bundles the modes' code into the store, and lists it with their baked scenes. */
export async function bakeGame(modes: ModeFiles, baked: readonly BakedSource[], store: FileStore): Promise<BakedGame> {
  const modeScenes: ModeScene[] = []
  for (const { id, name } of modes.modeScenes) {
    const file = baked.find(({ source }) => source.id === id)?.baked
    if (file?.spawnsAndVolumes) modeScenes.push({ name, asset: file.zones[0].closeup, ...file.spawnsAndVolumes })
  }
  const { code, rulebook, inputs } = await bundleRules(modes, modeScenes)
  return { entry: { rules: store.put(code, 'js'), scenes: modeScenes }, rulebook, inputs }
}
