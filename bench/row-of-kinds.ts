import type { ExtensionProperty, Material, Texture } from '@gltf-transform/core'
import { KHRMaterialsClearcoat, KHRMaterialsSheen, KHRMaterialsSpecular } from '@gltf-transform/extensions'
import { Color, SphereGeometry } from 'three'
import { createModel, type ModelBuilder } from '../scripts/art/model.ts'
import { ZONE_SIZE, ZONES } from './app/layout.ts'
import { photo } from './worlds.ts'

const KINDS_IN_A_ZONE = 6
/** Each with the colour of its image. */
const MAPS = [
  ['setBaseColorTexture', [200, 190, 170]],
  ['setNormalTexture', [128, 128, 245]],
  ['setMetallicRoughnessTexture', [0, 160, 40]],
  ['setEmissiveTexture', [90, 60, 20]],
  ['setOcclusionTexture', [220, 220, 220]],
] as const

function coatOf({ document }: ModelBuilder, index: number): ExtensionProperty | null {
  if (index === 5) return document.createExtension(KHRMaterialsSpecular).createSpecular().setSpecularFactor(0.4)
  if (index === 14) return document.createExtension(KHRMaterialsClearcoat).createClearcoat().setClearcoatFactor(1)
  if (index !== 22) return null
  return document.createExtension(KHRMaterialsSheen).createSheen().setSheenColorFactor([0.5, 0.2, 0.2])
}

/** Each has its own set of maps. Some are cut out or double-sided, and a few have a coat. */
function materialOf(model: ModelBuilder, index: number, textures: Texture[]): Material {
  const material = model.material(new Color().setHSL(index / 30, 0.5, 0.7)).setName(`Kind ${index}`)
  for (const [bit, [setMap]] of MAPS.entries()) if ((index + 1) & (1 << bit)) material[setMap](textures[bit])
  material.setEmissiveFactor([0.05, 0.05, 0.05]).setDoubleSided(index % 4 === 1)
  if (index % 7 === 3) material.setAlphaMode('MASK')
  const coat = coatOf(model, index)
  return coat ? material.setExtension(coat.extensionName, coat) : material
}

async function zoneOf(index: number): Promise<ModelBuilder> {
  const [model, centre] = [createModel(), index * ZONE_SIZE]
  const images = await Promise.all(MAPS.map(([, colour], i) => photo(index * MAPS.length + i, [...colour], 60, 64)))
  const textures = images.map((image) => model.document.createTexture().setImage(image).setMimeType('image/jpeg'))
  model.box('Ground', [ZONE_SIZE, 1, ZONE_SIZE], [centre, -0.5, 0], '#7a9a5a')
  for (let i = 0; i < KINDS_IN_A_ZONE; i++) {
    const kind = index * KINDS_IN_A_ZONE + i
    const ball = model.mesh(new SphereGeometry(3, 16 + kind, 12), materialOf(model, kind, textures))
    model.add(`Ball.00${i}`, ball, { at: [centre - 30 + i * 12, 3, i % 2 ? 8 : -8] })
  }
  model.add('Spawn', null, { at: [centre, 0, 0], turn: -Math.PI / 2 })
  return model
}

/** Light zones along +X, by file, each with six kinds of material that no other has, and a clear lane at z = 0. */
export async function rowOfKinds(): Promise<Record<string, ModelBuilder>> {
  const zones = await Promise.all(Array.from({ length: ZONES }, (_, index) => zoneOf(index)))
  return Object.fromEntries(zones.map((zone, index) => [`${index}.glb`, zone]))
}
