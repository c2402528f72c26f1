import type { Material } from 'three'
import {
  cameraProjectionMatrix,
  cameraWorldMatrix,
  Fn,
  mix,
  positionGeometry,
  smoothstep,
  vec2,
  vec3,
  vec4,
} from 'three/tsl'
import { type Node, NodeMaterial } from 'three/webgpu'
import type { SkyColours } from '../backend.ts'
import type { OutputToning } from './output-toning.ts'
import { liveNumber, liveVector } from './uniforms.ts'

const skies = new WeakSet<Material>()

/** A pass of depth or normals has no use for it. */
export const isSkyMaterial = (material: Material): boolean => skies.has(material)

const ray = Fn(({ camera }) => {
  const columnOf = (...axis: [number, number, number]): Node<'vec4'> => cameraProjectionMatrix.mul(vec4(...axis, 0))
  // An orthographic camera's rays are parallel, and would all meet one colour.
  const isOrthographic = camera && 'isOrthographicCamera' in camera
  const spread = isOrthographic ? vec2(0.5) : vec2(columnOf(1, 0, 0).x, columnOf(0, 1, 0).y).reciprocal()
  // In a headset, an eye does not look through the middle of its picture.
  const inView = vec3(positionGeometry.xy.add(columnOf(0, 0, 1).xy).mul(spread), -1)
  return cameraWorldMatrix.mul(vec4(inView, 0)).xyz
})

const onFarPlane = Fn(({ renderer }) => vec4(positionGeometry.xy, renderer.reversedDepthBuffer ? 0 : 1, 1))

/** It is not tone-mapped, since fog is not: so the far land melts into it. */
export function createSkyMaterial(colours: SkyColours, toning: OutputToning): Material {
  const [zenith, haze, sun, toSun] = (['zenith', 'haze', 'sun', 'toSun'] as const).map((name) =>
    liveVector(() => colours[name]),
  )
  const way = ray().toVarying().normalize()
  const near = way.dot(toSun).max(0)
  const up = way.y.max(0)
  const glow = near
    .pow(24)
    .mul(0.06)
    .add(near.pow(400).mul(0.12))
    .add(smoothstep(0.9994, 0.9996, near))
  const clear = mix(zenith, haze, up.oneMinus().pow(5)).add(sun.mul(smoothstep(0, 0.06, up)).mul(glow))
  const material = new NodeMaterial()
  material.vertexNode = onFarPlane()
  const fogShare = liveNumber(() => colours.fogShare)
  material.outputNode = vec4(toning.undo(mix(clear, haze, fogShare)), 1)
  material.colorNode = vec3(0)
  // A logarithmic depth would be that of where the triangle's corners are in the world.
  material.setupDepth = () => {}
  skies.add(material)
  return Object.assign(material, { fog: false, depthWrite: false })
}
