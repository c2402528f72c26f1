import { Color, MeshLambertMaterial, type Texture, Vector4 } from 'three'
import map from '../../assets/map.json' with { type: 'json' }
import { DEEP, SHALLOW, type Water } from '../water.ts'

const DECLARATIONS = `
uniform sampler2D shoreline;
uniform vec4 extent;
uniform vec3 shallow, deep;
uniform float time;
varying vec2 place;`

/**
 * The shoreline is a picture of the seabed's height, from 3 m under the sea to 1 m above it. Beyond it the sea is deep:
 * the edges of its mipmaps have land in them, and would be drawn out to the horizon.
 */
const WATER = `
vec2 onChart = (place - extent.xy) / extent.zw;
float isCharted = float(onChart == clamp(onChart, 0.0, 1.0));
float depth = 3.0 - 4.0 * isCharted * texture2D(shoreline, vec2(onChart.x, 1.0 - onChart.y)).r;
vec2 drift = place + 1.6 * sin(place.yx * 0.21 + time * 0.5) + 0.5 * sin(place.yx * 0.67 - time * 0.7);
float ripple = sin(drift.x * 0.55 + drift.y * 0.3) * sin(drift.y * 1.1 - drift.x * 0.23 + time * 0.6);
float near = 1.0 - smoothstep(0.15, 1.6, length(fwidth(place)));
float edge = 0.16 + 0.07 * sin(time * 1.1 + drift.x * 0.2 + drift.y * 0.2);
float breaker = smoothstep(0.86, 0.92, sin(depth * 7.0 + time * 1.1 + ripple * 0.7)) * (1.0 - smoothstep(0.3, 0.7, depth));
float foam = max(1.0 - smoothstep(edge - 0.03, edge, depth), 0.7 * breaker * near);
float glint = smoothstep(0.8, 0.86, ripple) * near * (0.5 + 0.5 * sin(drift.x * 0.13 + drift.y * 0.17));
vec3 water = mix(shallow, deep, smoothstep(0.2, 3.0, depth)) * (1.0 + 0.07 * ripple * near);
diffuseColor = vec4(mix(water, vec3(1.0), max(foam, 0.22 * glint)), max(foam * 0.9, 0.6 + 0.4 * smoothstep(0.0, 2.2, depth)));`

export function createWater(shoreline: Texture): Water {
  const time = { value: 0 }
  const material = new MeshLambertMaterial({ transparent: true })
  material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, {
      time,
      shoreline: { value: shoreline },
      extent: { value: new Vector4(...map.extent) },
      shallow: { value: new Color(SHALLOW) },
      deep: { value: new Color(DEEP) },
    })
    shader.vertexShader = shader.vertexShader
      .replace('#include <common>', '$&\nvarying vec2 place;')
      .replace('#include <begin_vertex>', '$&\nplace = (modelMatrix * vec4(position, 1.0)).xz;')
    shader.fragmentShader = shader.fragmentShader
      .replace('#include <common>', `$&${DECLARATIONS}`)
      .replace('#include <color_fragment>', WATER)
  }
  return { material, time }
}
