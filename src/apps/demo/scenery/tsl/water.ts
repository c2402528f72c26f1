// The same sea as ../glsl/water.ts.
import type { Texture } from 'three'
import { color, float, max, mix, positionWorld, sin, smoothstep, texture, uniform, vec2, vec3, vec4 } from 'three/tsl'
import { MeshLambertNodeMaterial, type Node } from 'three/webgpu'
import map from '../../assets/map.json' with { type: 'json' }
import { DEEP, SHALLOW, type Water } from '../water.ts'

function depthAt(place: Node<'vec2'>, shoreline: Texture): Node<'float'> {
  const [x, z, width, height] = map.extent
  const onChart = place.sub(vec2(x, z)).div(vec2(width, height))
  const isCharted = float(onChart.distance(onChart.saturate()).equal(0))
  return texture(shoreline, vec2(onChart.x, onChart.y.oneMinus())).r.mul(isCharted).mul(-4).add(3)
}

export function createWater(shoreline: Texture): Water {
  const time = uniform(0)
  const place = positionWorld.xz
  const depth = depthAt(place, shoreline)
  const swell = sin(place.yx.mul(0.21).add(time.mul(0.5))).mul(1.6)
  const drift = place.add(swell).add(sin(place.yx.mul(0.67).sub(time.mul(0.7))).mul(0.5))
  const wave = (x: number, z: number, speed = 0): Node<'float'> => sin(drift.dot(vec2(x, z)).add(time.mul(speed)))
  const ripple = wave(0.55, 0.3).mul(wave(-0.23, 1.1, 0.6))
  const near = smoothstep(0.15, 1.6, place.fwidth().length()).oneMinus()
  const edge = wave(0.2, 0.2, 1.1).mul(0.07).add(0.16)
  const crest = smoothstep(0.86, 0.92, sin(depth.mul(7).add(time.mul(1.1)).add(ripple.mul(0.7))))
  const breaker = crest.mul(smoothstep(0.3, 0.7, depth).oneMinus())
  const foam = max(smoothstep(edge.sub(0.03), edge, depth).oneMinus(), breaker.mul(near).mul(0.7))
  const glint = smoothstep(0.8, 0.86, ripple).mul(near).mul(wave(0.13, 0.17).mul(0.5).add(0.5))
  const water = mix(color(SHALLOW), color(DEEP), smoothstep(0.2, 3, depth)).mul(ripple.mul(near).mul(0.07).add(1))
  const opacity = max(foam.mul(0.9), smoothstep(0, 2.2, depth).mul(0.4).add(0.6))
  const material = new MeshLambertNodeMaterial({ transparent: true })
  material.colorNode = vec4(mix(water, vec3(1), max(foam, glint.mul(0.22))), opacity)
  return { material, time }
}
