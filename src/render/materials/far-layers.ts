import type { Material } from 'three'
import type { BakedMaterial } from '../../format/extras.ts'

/** Beyond the far plane, a skybox's land is in front of a backdrop's clouds, and those are in front of its dome. */
const FAR_LAYERS = { dome: 1, clouds: 2, skybox: 3, inFront: 4 }
/** Sheets lie only about at their true depth. A layer's is tested at this share of that, so that no hillside swallows it. */
const IN_FRONT_DEPTH = 0.95

/** What lies beyond the camera's far plane is drawn so many steps inside it. */
export function farLayerOf({ shader, isInFront }: BakedMaterial, { transparent }: Material): number {
  if (shader === 'sky') return isInFront ? FAR_LAYERS.inFront : FAR_LAYERS.skybox
  return transparent ? FAR_LAYERS.clouds : FAR_LAYERS.dome
}

/** The share of its true depth at which a sheet of sky is tested. */
export const depthShareOf = ({ isInFront }: BakedMaterial): number => (isInFront ? IN_FRONT_DEPTH : 1)
