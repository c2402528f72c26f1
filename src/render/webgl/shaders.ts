import { type Color, type Material, REVISION, type Texture, type WebGLProgramParametersWithUniforms } from 'three'
import type { BakedMaterial } from '../../format/extras.ts'
import { type Vec3, ZERO } from '../../format/space.ts'
import { depthShareOf, farLayerOf } from '../materials/far-layers.ts'
import { TINT_ATTRIBUTE } from '../tint-attribute.ts'

export type Shader = WebGLProgramParametersWithUniforms
type ShaderStage = 'vertexShader' | 'fragmentShader'

const MAIN = /void\s+main\s*\(\s*(void)?\s*\)\s*\{/

function replace(shader: Shader, stage: ShaderStage, place: string | RegExp, by: (found: string) => string): void {
  const source = shader[stage]
  shader[stage] = source.replace(place, by)
  if (shader[stage] !== source) return
  throw new Error(
    `Seamwalk cannot patch the material "${shader.shaderName}": its ${stage} has no ${place} (three r${REVISION}).`,
  )
}

// The chunk itself stays, so that an app's own patch still finds it.
const before = (shader: Shader, stage: ShaderStage, chunk: string, code: string): void =>
  replace(shader, stage, `#include <${chunk}>`, (found) => `\n${code}\n${found}\n`)

const after = (shader: Shader, stage: ShaderStage, chunk: string, code: string): void =>
  replace(shader, stage, `#include <${chunk}>`, (found) => `\n${found}\n${code}\n`)

const declare = (shader: Shader, stage: ShaderStage, code: string): void => after(shader, stage, 'common', code)

/** The shares of a `FadingGroup`'s range that are cut off below and above. Unset, it draws every pixel. */
export const FADE_UNIFORM = 'seamwalkFade'

/**
 * The fade is in every program, so that it needs no second one. It discards last, since the derivatives of any texture
 * look-up after that would be undefined. It needs none of three's chunks, so it fits any material.
 */
function addFade(shader: Shader): void {
  replace(shader, 'fragmentShader', MAIN, () => 'void seamwalkShade() {')
  shader.fragmentShader += `
    uniform highp vec2 ${FADE_UNIFORM};
    void main() {
      seamwalkShade();
      highp float pixel = fract(dot(floor(gl_FragCoord.xy), vec2(0.7548777, 0.5698403)));
      if (pixel < ${FADE_UNIFORM}.x || pixel >= 1.0 - ${FADE_UNIFORM}.y) discard;
    }`
}

/** A material that only borrows its kind's normal map may have no UVs or tangents to read one by. */
function skipFlatNormalMap(shader: Shader): void {
  if (!shader.fragmentShader.includes('#include <normal_fragment_maps>')) return
  const keepNormal = `
    #if defined(USE_NORMALMAP_TANGENTSPACE) && !defined(USE_ANISOTROPY)
      if (normalScale == vec2(0.0)) tbn = mat3(vec3(0.0), vec3(0.0), normal);
    #endif`
  before(shader, 'fragmentShader', 'normal_fragment_maps', keepNormal)
}

const BASE_COLOUR = 'uniform vec3 diffuse;'

/**
 * The tint is in every program, so that it needs no second one. WebGL reads an attribute that a geometry lacks with a
 * fourth component of 1, whatever defaults three has left in the first three. A variable takes the uniform's name, so
 * that a plugin's patch reads the tint too.
 */
function addTint(shader: Shader): void {
  if (!shader.fragmentShader.includes(BASE_COLOUR)) return
  const tint = TINT_ATTRIBUTE
  const decode = `seamwalkTinted = ${tint}.a > 0.998 ? vec4(0.0) : vec4(${tint}.rgb * ${tint}.rgb * (1.0 + 255.0 * ${tint}.a), 1.0);`
  const varying = 'varying vec4 seamwalkTinted;'
  replace(shader, 'vertexShader', MAIN, (main) => `attribute vec4 ${tint};\n${varying}\n${main}\n${decode}\n`)
  const standIn = `${BASE_COLOUR}
    ${varying}
    vec3 seamwalkDiffuse;
    void seamwalkApplyTint() { seamwalkDiffuse = seamwalkTinted.a > 0.5 ? seamwalkTinted.rgb : diffuse; }
    #define diffuse seamwalkDiffuse
  `
  replace(shader, 'fragmentShader', BASE_COLOUR, () => standIn)
  replace(shader, 'fragmentShader', MAIN, (main) => `${main}\nseamwalkApplyTint();\n`)
}

/** What each of Seamwalk's shaders gets after all other patches. Stand-ins are never tinted. */
export function finishShader(shader: Shader, material: Material, { shader: kind }: BakedMaterial): void {
  if (isSurfaceMaterial(material) && kind !== 'blockout' && kind !== 'sky') addTint(shader)
  skipFlatNormalMap(shader)
  addFade(shader)
}

/** Mixes a colour, which is in the output's colour space, into the finished pixel. An app's own shader is left as it is. */
export function addColour(shader: Shader, colour: Color): void {
  if (!shader.fragmentShader.includes('#include <dithering_fragment>')) return
  shader.uniforms = { ...shader.uniforms, seamwalkColour: { value: colour } }
  declare(shader, 'fragmentShader', 'uniform vec3 seamwalkColour;')
  const mix = 'gl_FragColor.rgb = seamwalkColour * (0.4 + 0.9 * dot(gl_FragColor.rgb, vec3(0.3, 0.6, 0.1)));'
  after(shader, 'fragmentShader', 'dithering_fragment', mix)
}

/** Reads roughness, metalness and glow from a `seamwalkSurface` that the caller declares. */
function addSurface(shader: Shader, material: Material): void {
  if ('isMeshStandardMaterial' in material) {
    const code = 'roughnessFactor = seamwalkSurface.x; metalnessFactor = seamwalkSurface.y;'
    after(shader, 'fragmentShader', 'metalnessmap_fragment', code)
  }
  const glow = 'outgoingLight = mix(outgoingLight, diffuseColor.rgb, seamwalkSurface.z);'
  before(shader, 'fragmentShader', 'opaque_fragment', glow)
}

/** A blockout's `_surface` attribute holds roughness, metalness, glow, and flags: above a half, the face has two sides. */
function addBlockout(shader: Shader, material: Material): void {
  declare(shader, 'vertexShader', 'attribute vec4 _surface; varying vec4 seamwalkSurface;')
  after(shader, 'vertexShader', 'begin_vertex', 'seamwalkSurface = _surface;')
  declare(shader, 'fragmentShader', 'varying vec4 seamwalkSurface;')
  after(shader, 'fragmentShader', 'color_fragment', 'if (!gl_FrontFacing && seamwalkSurface.w < 0.5) discard;')
  addSurface(shader, material)
}

/** Draws what lies beyond the camera's far plane just inside it. A higher `layer` is nearer. */
function keepInsideFarPlane(shader: Shader, layer: number): void {
  shader.uniforms.seamwalkFarLayer = { value: layer }
  declare(shader, 'vertexShader', 'uniform float seamwalkFarLayer;')
  declare(shader, 'fragmentShader', 'uniform float seamwalkFarLayer;')
  const clampPosition = `
    #ifdef USE_REVERSED_DEPTH_BUFFER
      if (gl_Position.w > 0.0) gl_Position.z = max(gl_Position.z, gl_Position.w * seamwalkFarLayer * 1e-7);
    #else
      if (gl_Position.w > 0.0) gl_Position.z = min(gl_Position.z, gl_Position.w * (1.0 - seamwalkFarLayer * 1e-6));
    #endif`
  const clampLogarithmicDepth = `
    #ifdef USE_LOGARITHMIC_DEPTH_BUFFER
      gl_FragDepth = min(gl_FragDepth, 1.0 - seamwalkFarLayer * 1e-6);
    #endif`
  after(shader, 'vertexShader', 'project_vertex', clampPosition)
  after(shader, 'fragmentShader', 'logdepthbuf_fragment', clampLogarithmicDepth)
}

/** A sky's atlas has three columns: colour, normal and surface. */
function addSky(shader: Shader, material: Material, atlas: Texture, baked: BakedMaterial): void {
  shader.uniforms.seamwalkAtlas = { value: atlas }
  shader.uniforms.seamwalkDepthShare = { value: depthShareOf(baked) }
  declare(shader, 'vertexShader', 'attribute vec3 _projected; varying vec3 seamwalkProjected;')
  declare(shader, 'vertexShader', 'uniform float seamwalkDepthShare;')
  keepInsideFarPlane(shader, farLayerOf(baked, material))
  // Along the line of sight, so it stays where it is in the picture. This lands before the clamp.
  after(
    shader,
    'vertexShader',
    'project_vertex',
    'gl_Position = mix(projectionMatrix[3], gl_Position, seamwalkDepthShare);',
  )
  after(shader, 'vertexShader', 'project_vertex', 'seamwalkProjected = _projected;')
  declare(shader, 'fragmentShader', 'uniform sampler2D seamwalkAtlas; varying vec3 seamwalkProjected;')
  const readAtlas = `vec3 seamwalkNormal;
    vec4 seamwalkSurface;
    {
      vec2 texel = seamwalkProjected.xy / seamwalkProjected.z;
      float edge = 0.5 / float(textureSize(seamwalkAtlas, 0).x);
      texel.x = clamp(texel.x / 3.0, edge, 1.0 / 3.0 - edge);
      vec4 captured = texture2D(seamwalkAtlas, texel);
      diffuseColor.rgb *= captured.rgb;
      seamwalkNormal = texture2D(seamwalkAtlas, texel + vec2(1.0 / 3.0, 0.0)).xyz * 2.0 - 1.0;
      seamwalkSurface = texture2D(seamwalkAtlas, texel + vec2(2.0 / 3.0, 0.0));
      if (captured.a < 0.53) discard;
    }
    #undef USE_MAP`
  before(shader, 'fragmentShader', 'map_fragment', readAtlas)
  if (!('isMeshBasicMaterial' in material)) {
    const setNormal = 'normal = normalize(mat3(viewMatrix) * seamwalkNormal); nonPerturbedNormal = normal;'
    after(shader, 'fragmentShader', 'normal_fragment_begin', setNormal)
  }
  addSurface(shader, material)
}

/** Mixes four layers by vertex colour. They are projected along each face's main axis, so it needs no UVs. */
function addGround(shader: Shader, layers: Texture[], tile: number, origin: () => Vec3): void {
  // So that the pattern stays where it is when the origin moves.
  shader.uniforms.seamwalkPhase = {
    get value() {
      return origin().map((metres) => metres % tile)
    },
  }
  shader.uniforms.seamwalkTile = { value: tile }
  shader.uniforms.seamwalkLayers = { value: layers }
  declare(
    shader,
    'vertexShader',
    'uniform float seamwalkTile; uniform vec3 seamwalkPhase; varying vec3 seamwalkGround;',
  )
  const placeOnGround = `{
      vec4 point = vec4(transformed, 1.0);
      #ifdef USE_INSTANCING
        point = instanceMatrix * point;
      #endif
      seamwalkGround = ((modelMatrix * point).xyz + seamwalkPhase) / seamwalkTile;
    }`
  after(shader, 'vertexShader', 'project_vertex', placeOnGround)
  declare(shader, 'fragmentShader', 'uniform sampler2D seamwalkLayers[4]; varying vec3 seamwalkGround;')
  const mixLayers = `{
      vec4 paint = vec4(0.0, 0.0, 0.0, 1.0);
      #if defined(USE_COLOR) || defined(USE_COLOR_ALPHA)
        paint = vColor;
      #endif
      vec3 at = seamwalkGround;
      vec3 axis = abs(cross(dFdx(at), dFdy(at)));
      vec2 tileUv = axis.y * 1.5 >= max(axis.x, axis.z) ? at.xz : vec2(axis.x > axis.z ? at.z : at.x, -at.y);
      float painted = paint.r + paint.g + paint.b;
      diffuseColor.rgb *= paint.a / max(1.0, painted) * (
        texture2D(seamwalkLayers[0], tileUv) * max(0.0, 1.0 - painted) + texture2D(seamwalkLayers[1], tileUv) * paint.r +
        texture2D(seamwalkLayers[2], tileUv) * paint.g + texture2D(seamwalkLayers[3], tileUv) * paint.b).rgb;
    }
    #undef USE_COLOR
    #undef USE_COLOR_ALPHA`
  before(shader, 'fragmentShader', 'color_fragment', mixLayers)
}

/** The materials whose shaders have the chunks that are patched above. */
const SURFACE_MATERIALS = ['Standard', 'Basic', 'Lambert', 'Phong', 'Toon', 'Matcap'].map(
  (name) => `isMesh${name}Material`,
)

export const isSurfaceMaterial = (material: Material): boolean => SURFACE_MATERIALS.some((flag) => flag in material)

/** Makes a material's shader that of a blockout, a sky, a backdrop or a ground, if the bake marked it as one. */
export function addBakedShader(
  shader: Shader,
  material: Material,
  baked: BakedMaterial,
  textures: Record<string, Texture>,
  origin = (): Vec3 => ZERO,
): void {
  if (!isSurfaceMaterial(material)) return
  const { shader: kind, ground } = baked
  if (kind === 'blockout') addBlockout(shader, material)
  if (kind === 'sky') addSky(shader, material, textures.map, baked)
  if (kind === 'backdrop') keepInsideFarPlane(shader, farLayerOf(baked, material))
  if (ground)
    addGround(
      shader,
      ground.layers.map((_, i) => textures[`layer${i}`]),
      ground.tile,
      origin,
    )
}
