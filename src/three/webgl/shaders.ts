import type { Material, Vector2, WebGLProgramParametersWithUniforms } from 'three'
import { BAKED_KEY, type BakedMaterial } from '../../format/extras.ts'

type Shader = WebGLProgramParametersWithUniforms
type Stage = 'vertexShader' | 'fragmentShader'

function after(shader: Shader, stage: Stage, chunk: string, code: string): void {
  shader[stage] = shader[stage].replace(`#include <${chunk}>`, `$&\n${code}`)
}

/**
 * Each pixel has a fixed number from 0 to 1, and a chunk draws the pixels whose number is in its range. Two versions
 * with ranges that meet therefore share the screen exactly, with no sorting, and with no second program to compile.
 */
function addFade(shader: Shader): void {
  after(shader, 'fragmentShader', 'common', 'uniform vec2 seamwalkRange;')
  after(
    shader,
    'fragmentShader',
    'clipping_planes_fragment',
    `if (seamwalkRange.y - seamwalkRange.x < 1.0) {
      float pixel = fract(dot(floor(gl_FragCoord.xy), vec2(0.7548777, 0.5698403)));
      if (pixel < seamwalkRange.x || pixel >= seamwalkRange.y) discard;
    }`,
  )
}

/** Reads roughness, metalness and glow from a `surface` that the caller declares. */
function addSurface(shader: Shader): void {
  after(shader, 'fragmentShader', 'metalnessmap_fragment', 'roughnessFactor = surface.x; metalnessFactor = surface.y;')
  shader.fragmentShader = shader.fragmentShader.replace(
    '#include <opaque_fragment>',
    'outgoingLight = mix(outgoingLight, diffuseColor.rgb, surface.z);\n$&',
  )
}

const SHADERS: Record<NonNullable<BakedMaterial['shader']>, (shader: Shader) => void> = {
  blockout(shader) {
    after(shader, 'vertexShader', 'common', 'attribute vec4 _surface; varying vec4 surface;')
    after(shader, 'vertexShader', 'begin_vertex', 'surface = _surface;')
    after(shader, 'fragmentShader', 'common', 'varying vec4 surface;')
    after(shader, 'fragmentShader', 'color_fragment', 'if (!gl_FrontFacing && surface.w < 0.5) discard;')
    addSurface(shader)
  },
  sky(shader) {
    after(shader, 'vertexShader', 'common', 'attribute vec3 _projected; varying vec3 projected;')
    // The sky may lie beyond the camera's far plane, and must be drawn all the same.
    after(
      shader,
      'vertexShader',
      'project_vertex',
      'projected = _projected; if (gl_Position.w > 0.0) gl_Position.z = min(gl_Position.z, gl_Position.w * 0.999999);',
    )
    after(shader, 'fragmentShader', 'common', 'varying vec3 projected;')
    shader.fragmentShader = shader.fragmentShader.replace(
      '#include <map_fragment>',
      `vec2 texel = projected.xy / projected.z;
      float edge = 0.5 / float(textureSize(map, 0).x);
      texel.x = clamp(texel.x / 3.0, edge, 1.0 / 3.0 - edge);
      vec4 captured = texture2D(map, texel);
      if (captured.a < 0.53) discard;
      diffuseColor.rgb = captured.rgb;
      vec3 facing = texture2D(map, texel + vec2(1.0 / 3.0, 0.0)).xyz * 2.0 - 1.0;
      vec3 surface = texture2D(map, texel + vec2(2.0 / 3.0, 0.0)).xyz;`,
    )
    after(
      shader,
      'fragmentShader',
      'normal_fragment_begin',
      'normal = normalize(mat3(viewMatrix) * facing); nonPerturbedNormal = normal;',
    )
    addSurface(shader)
  },
}

/** Mixes the material's `layer0` to `layer3` by vertex colour. They are projected along each face's main axis, so it needs no UVs. */
function addGround(shader: Shader, material: Material, tile: number): void {
  shader.uniforms.groundTile = { value: tile }
  for (const name of ['layer0', 'layer1', 'layer2', 'layer3']) {
    // A getter, since a sharp texture later takes the place of its preview.
    shader.uniforms[name] = {
      get value() {
        return Reflect.get(material, name)
      },
    }
  }
  after(shader, 'vertexShader', 'common', 'uniform float groundTile; varying vec3 groundAt;')
  after(
    shader,
    'vertexShader',
    'project_vertex',
    `vec4 groundPoint = vec4(transformed, 1.0);
    #ifdef USE_INSTANCING
      groundPoint = instanceMatrix * groundPoint;
    #endif
    groundAt = (modelMatrix * groundPoint).xyz / groundTile;`,
  )
  after(shader, 'fragmentShader', 'common', 'uniform sampler2D layer0, layer1, layer2, layer3; varying vec3 groundAt;')
  shader.fragmentShader = shader.fragmentShader.replace(
    '#include <color_fragment>',
    `vec4 paint = vec4(0.0, 0.0, 0.0, 1.0);
    #if defined(USE_COLOR) || defined(USE_COLOR_ALPHA)
      paint = vColor;
    #endif
    vec3 axis = abs(cross(dFdx(groundAt), dFdy(groundAt)));
    vec2 tileUv = axis.y * 1.5 >= max(axis.x, axis.z) ? groundAt.xz : vec2(axis.x > axis.z ? groundAt.z : groundAt.x, -groundAt.y);
    float painted = paint.r + paint.g + paint.b;
    diffuseColor.rgb *= paint.a / max(1.0, painted) * (
      texture2D(layer0, tileUv) * max(0.0, 1.0 - painted) + texture2D(layer1, tileUv) * paint.r +
      texture2D(layer2, tileUv) * paint.g + texture2D(layer3, tileUv) * paint.b).rgb;`,
  )
}

/** Makes a material fade with `range`, and gives it the shader of a blockout, a sky or a ground if it is one. */
export function patchMaterial(material: Material, range: { value: Vector2 }): void {
  const { shader: generated, ground }: BakedMaterial = material.userData[BAKED_KEY] ?? {}
  material.customProgramCacheKey = () => `seamwalk ${ground ? 'ground' : generated}`
  material.onBeforeCompile = (shader) => {
    shader.uniforms.seamwalkRange = range
    addFade(shader)
    if (generated) SHADERS[generated](shader)
    if (ground) addGround(shader, material, ground.tile)
  }
}
