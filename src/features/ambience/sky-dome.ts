import { BufferAttribute, BufferGeometry, Color, Mesh, ShaderMaterial } from 'three'
import type { Daylight } from './daylight.ts'

const vertexShader = `
varying vec3 ray;
void main() {
  // An orthographic camera's rays are parallel, and would all meet one colour.
  vec2 spread = isOrthographic ? vec2(0.5) : 1.0 / vec2(projectionMatrix[0][0], projectionMatrix[1][1]);
  ray = vec3(position.xy * spread, -1.0) * mat3(viewMatrix);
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

export interface SkyDome {
  mesh: Mesh<BufferGeometry, ShaderMaterial>
  /** `haze` is the fog's colour, and `fogShare` how much of the sky it hides. */
  paint(daylight: Daylight, haze: Color, fogShare: number): void
}

/** One triangle over the whole screen, at the far plane. It is drawn last of what is opaque, so only where it shows. */
export function createSkyDome(): SkyDome {
  const corners = new BufferAttribute(Float32Array.of(-1, -1, 0, 3, -1, 0, -1, 3, 0), 3)
  const uniforms: ShaderMaterial['uniforms'] = Object.fromEntries(
    ['zenith', 'haze', 'sun', 'toSun', 'fogShare'].map((name) => [
      name,
      { value: name === 'fogShare' ? 0 : new Color() },
    ]),
  )
  const material = new ShaderMaterial({ uniforms, vertexShader, fragmentShader, depthWrite: false })
  // In a pass of depth or normals it stays what it is. Any other material would put its triangle into the world.
  material.allowOverride = false
  material.onBeforeRender = (_renderer, scene) => {
    material.colorWrite = scene.overrideMaterial === null
  }
  const mesh = new Mesh(new BufferGeometry().setAttribute('position', corners), material)
  mesh.name = 'seamwalk sky'
  mesh.frustumCulled = false
  mesh.renderOrder = 1e6
  mesh.raycast = () => {}
  return {
    mesh,
    paint({ zenith, sun, toSun }, haze, fogShare) {
      for (const [name, value] of Object.entries({ zenith, sun, toSun, haze, fogShare })) uniforms[name].value = value
    },
  }
}
