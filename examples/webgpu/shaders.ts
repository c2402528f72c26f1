import type { Plugin } from 'seamwalk/three'
import { color, mix, positionLocal, positionWorld, sin, smoothstep, time, vec3 } from 'three/tsl'
import { MeshStandardNodeMaterial } from 'three/webgpu'

const gust = sin(time.mul(1.7).add(positionLocal.z.mul(0.3)))
const swaying = positionLocal.add(vec3(gust.mul(positionLocal.y.sub(2)).mul(0.08), 0, 0))

const { x, z } = positionWorld
const ripples = sin(
  x
    .mul(2)
    .add(sin(z.mul(1.3).add(time)))
    .add(time.mul(2)),
)
const water = new MeshStandardNodeMaterial({ roughness: 0.15 })
water.colorNode = mix(color('#1d5f8f'), color('#7cc4d8'), smoothstep(0.3, 1, ripples))

const glow = color('#ffb04a').mul(12)

/** Gives the materials of these names their shaders. */
export const shaders: Plugin = {
  material(material) {
    if (material.name === 'Leaves') Object.assign(material, { positionNode: swaying })
    if (material.name === 'Lantern') Object.assign(material, { emissiveNode: glow })
    if (material.name === 'Water') return water
  },
  standIns: { Water: water },
}
