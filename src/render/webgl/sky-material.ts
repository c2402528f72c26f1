import { type Material, ShaderMaterial } from 'three'
import type { SkyColours } from '../backend.ts'

const vertexShader = `
varying vec3 ray;
void main() {
  // An orthographic camera's rays are parallel, and would all meet one colour.
  vec2 spread = isOrthographic ? vec2(0.5) : 1.0 / vec2(projectionMatrix[0][0], projectionMatrix[1][1]);
  // In a headset, an eye does not look through the middle of its picture.
  ray = vec3((position.xy + projectionMatrix[2].xy) * spread, -1.0) * mat3(viewMatrix);
  #ifdef USE_REVERSED_DEPTH_BUFFER
    gl_Position = vec4(position.xy, 0.0, 1.0);
  #else
    gl_Position = vec4(position.xy, 1.0, 1.0);
  #endif
}`

/** It is not tone-mapped, since fog is not: so the far land melts into it. */
const fragmentShader = `
uniform vec3 zenith, haze, sun, toSun;
uniform float fogShare;
varying vec3 ray;
void main() {
  vec3 way = normalize(ray);
  float near = max(0.0, dot(way, toSun));
  float up = max(0.0, way.y);
  vec3 colour = mix(zenith, haze, pow(1.0 - up, 5.0));
  colour += sun * smoothstep(0.0, 0.06, up) * (0.06 * pow(near, 24.0) + 0.12 * pow(near, 400.0) + smoothstep(0.9994, 0.9996, near));
  gl_FragColor = vec4(mix(colour, haze, fogShare), 1.0);
  #include <colorspace_fragment>
}`

export function createSkyMaterial(colours: SkyColours): Material {
  const uniformOf = (name: string): { value: unknown } => ({
    get value() {
      return Reflect.get(colours, name)
    },
  })
  const uniforms = Object.fromEntries(Object.keys(colours).map((name) => [name, uniformOf(name)]))
  // In a pass of depth or normals it stays what it is. Any other material would put its triangle into the world.
  const material = new ShaderMaterial({
    uniforms,
    vertexShader,
    fragmentShader,
    depthWrite: false,
    allowOverride: false,
  })
  material.onBeforeRender = (_renderer, scene) => {
    material.colorWrite = scene.overrideMaterial === null
  }
  return material
}
