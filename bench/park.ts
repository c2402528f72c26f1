import sharp from 'sharp'
import { type BufferGeometry, Color, CylinderGeometry, IcosahedronGeometry, PlaneGeometry, Vector3 } from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { createModel, type ModelBuilder } from '../scripts/art/model.ts'
import { noise, seeded, terrain } from '../scripts/art/nature.ts'

const PARK_SIZE = 270
const TREES = 420

/** What a crown is made of, and how many of them. */
const CROWNS = {
  leaves: { count: 600, part: (): BufferGeometry => new PlaneGeometry(0.4, 0.4) },
  cards: { count: 250, part: (): BufferGeometry => new PlaneGeometry(1.2, 1.2) },
  tufts: { count: 70, part: (): BufferGeometry => new IcosahedronGeometry(0.55) },
}
export type Crown = keyof typeof CROWNS

export const heightInPark = (x: number, z: number): number => 2 * noise(x / 45, z / 45)

/** A spray of leaves on a clear ground. */
function spray(): Promise<Buffer> {
  const random = seeded(5)
  const leaves = Array.from({ length: 40 }, () => {
    const [x, y] = [random(), random()].map((share) => 24 + share * 208)
    const fill = `hsl(${85 + random() * 30},50%,${30 + random() * 15}%)`
    return `<ellipse rx="22" ry="11" transform="translate(${x} ${y}) rotate(${random() * 180})" fill="${fill}"/>`
  })
  return sharp(Buffer.from(`<svg width="256" height="256">${leaves.join('')}</svg>`))
    .png()
    .toBuffer()
}

/** The parts of one crown, turned at random, in a ball around `centre`. */
export function crownOf(crown: Crown, centre: Vector3, random: () => number): BufferGeometry {
  const { count, part } = CROWNS[crown]
  const radius = 2.2 + random()
  const parts: BufferGeometry[] = []
  while (parts.length < count) {
    const offset = new Vector3(random(), random(), random()).multiplyScalar(2).subScalar(1)
    if (offset.length() > 1) continue
    const turned = part()
      .rotateX(random() * 6.3)
      .rotateY(random() * 6.3)
    parts.push(turned.translate(...offset.multiplyScalar(radius).add(centre).toArray()))
  }
  return mergeGeometries(parts)
}

/** Ground and trees, all in the one mesh of one node. The trees take turns at `crowns`. */
export async function park(crowns: readonly Crown[]): Promise<ModelBuilder> {
  const [model, random] = [createModel(), seeded(3)]
  const trunks: BufferGeometry[] = []
  const foliage = crowns.map((): BufferGeometry[] => [])
  while (trunks.length < TREES) {
    const [x, z] = [random(), random()].map((share) => (share - 0.5) * (PARK_SIZE - 8))
    if (Math.hypot(x, z) < 8) continue
    const [y, kind] = [heightInPark(x, z), trunks.length % crowns.length]
    trunks.push(new CylinderGeometry(0.18, 0.3, 6, 8, 1, true).translate(x, y + 2.5, z))
    foliage[kind].push(crownOf(crowns[kind], new Vector3(x, y + 5 + random() * 2, z), random))
  }
  const land = { height: heightInPark, colour: () => new Color('#7a5') }
  const mesh = model.mesh(terrain(land, 0, 0, PARK_SIZE, 90), model.material('#fff'))
  const others = [model.mesh(mergeGeometries(trunks), model.material('#6b4a32'))]
  for (const [kind, crown] of crowns.entries()) {
    const material =
      crown === 'cards' ? model.material('#fff', await spray()).setAlphaMode('MASK') : model.material('#4f8f3a')
    others.push(model.mesh(mergeGeometries(foliage[kind]), material.setName(crown).setDoubleSided(crown !== 'tufts')))
  }
  for (const other of others) {
    mesh.addPrimitive(other.listPrimitives()[0])
    other.dispose()
  }
  model.add('Park', mesh)
  return model
}
