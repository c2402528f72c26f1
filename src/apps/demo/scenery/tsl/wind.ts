// The same wind as ../glsl/wind.ts. Here the shadows sway too.
import type { Plugin } from 'seamwalk/three'
import { Vector2 } from 'three'
import {
  materialReference,
  modelWorldMatrix,
  modelWorldMatrixInverse,
  positionLocal,
  sin,
  uniform,
  uv,
  vec3,
  vec4,
} from 'three/tsl'
import type { Node } from 'three/webgpu'
import { PLANTS } from '../plants.ts'

export function wind(): Plugin {
  const time = uniform(0)
  // Each plant has its own values, and all share the one node, and so one build.
  const bend = materialReference('windBend', 'vec2') as unknown as Node<'vec2'>
  const place = modelWorldMatrix.mul(vec4(positionLocal, 1)).xyz
  const gust = sin(
    time
      .mul(1.3)
      .sub(place.x.mul(0.16))
      .add(sin(place.z.mul(0.07)).mul(1.5)),
  )
    .mul(0.65)
    .add(0.35)
  const flutter = sin(vec3(2.9, 3.7, 3.3).mul(time).add(place.zxy.mul(1.7))).mul(0.22)
  const push = vec3(0.95, 0, 0.3).mul(gust).add(flutter).mul(bend.y).mul(uv().y.sub(bend.x).max(0))
  const positionNode = positionLocal.add(modelWorldMatrixInverse.mul(vec4(push, 0)).xyz)
  return {
    material(material) {
      const plant = PLANTS.get(material.name)
      if (plant) Object.assign(material, { positionNode, windBend: new Vector2(...plant) })
    },
    update(seconds) {
      time.value += seconds
    },
  }
}
