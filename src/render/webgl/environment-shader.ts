// A surface's program has all that any zone of its world needs, and uniforms choose among it. So no zone's light needs a
// program of its own. The rest is left out, since a software renderer runs both sides of every branch.
import type { Texture } from 'three'
import { ENVIRONMENT_MAP, TONE_MAPPINGS } from '../../format/environment.ts'
import type { BakedMaterial } from '../../format/extras.ts'
import type { Environment } from '../environment.ts'
import type { ShaderPatch } from './material-patches.ts'
import type { Shader } from './shaders.ts'

const LAST_LEVEL = `${ENVIRONMENT_MAP.levels - 1}.0`

/**
 * `seamwalkMapUv` looks a little aside, since straight up has no longitude. `seamwalkStudio` is a
 * light whose mean is about 1: a room with dark boxes along its walls, and four lamps that keep their power as they blur.
 */
const FUNCTIONS = `
uniform vec3 seamwalk_sky, seamwalk_ground, seamwalk_up;
uniform float seamwalk_fill, seamwalk_studio, seamwalk_mapShare, seamwalk_mapScale;
vec3 seamwalkAmbient(vec3 way) {
  return mix(seamwalk_ground, seamwalk_sky, dot(way, seamwalk_up) * 0.5 + 0.5) / PI;
}
#ifdef SEAMWALK_map
  uniform sampler2D seamwalk_map;
  vec3 seamwalkLevel(vec2 uv, float level) {
    float rows = exp2(-level), edge = 1.0 / ${ENVIRONMENT_MAP.width}.0;
    uv.y = (2.0 - 2.0 * rows + clamp((1.0 - uv.y) * rows, edge, rows - edge)) / (2.0 - exp2(-${LAST_LEVEL}));
    vec4 texel = textureLod(seamwalk_map, uv, 0.0);
    return texel.rgb / texel.a * seamwalk_mapScale;
  }
  vec2 seamwalkMapUv(vec3 way) { return equirectUv(clamp(way + 1e-5, -1.0, 1.0)); }
#endif
float seamwalkStudio(vec3 way, float blur) {
  float size = 0.008 + blur * blur * 1.3, edge = 0.04 + blur * 2.0;
  vec4 lamps = exp((way * mat4x3(0.0, 0.35, 0.937, 0.86, 0.5, -0.1, -0.75, 0.55, 0.367, -0.3, 0.6, -0.741) - 1.0) / size);
  float boxes = smoothstep(-edge, edge, min(0.25 - abs(way.y + 0.15), sin(way.x * 7.0 + 1.0) * sin(way.z * 5.0) * 0.4 + 0.05));
  float room = 0.28 + way.y * way.y * (way.y > 0.0 ? 1.2 * way.y : 0.5);
  return room * (1.0 - 0.75 * boxes) + dot(lamps, vec4(0.62, 0.22, 0.14, 0.12)) / size;
}
vec3 seamwalkMirrored(vec3 view, vec3 normal, float roughness) {
  float blur = roughness * roughness, level = min(sqrt(roughness), 1.0) * ${LAST_LEVEL};
  vec3 way = normalize(mix(reflect(-view, normal), normal, blur * blur)) * mat3(viewMatrix);
  vec3 light = seamwalkAmbient(way);
  #ifdef SEAMWALK_studio
    light = mix(light, seamwalkAmbient(vec3(0.0)) * seamwalkStudio(way, blur), seamwalk_studio * (1.0 - blur * blur));
  #endif
  #ifdef SEAMWALK_map
    vec2 uv = seamwalkMapUv(way);
    light = mix(light, mix(seamwalkLevel(uv, floor(level)), seamwalkLevel(uv, ceil(level)), fract(level)), seamwalk_mapShare);
  #endif
  return light;
}
`

/**
 * three has added the hemisphere light already. A lightmap holds all the diffuse light, and where it is dark, little is
 * mirrored either.
 */
const lightOf = (hasLightmap: string): string => `
if (seamwalk_fill > 0.0) {
  vec3 way = geometryNormal * mat3(viewMatrix), ambient = seamwalkAmbient(way) * PI;
  float lit = 1.0;
  if (${hasLightmap}) {
    irradiance = max(irradiance - ambient * seamwalk_fill, 0.0);
    lit = saturate(max3(irradiance) / (max3(ambient) + EPSILON));
  } else {
    #ifdef SEAMWALK_map
      irradiance += (seamwalkLevel(seamwalkMapUv(way), ${LAST_LEVEL}) * PI - ambient) * seamwalk_mapShare;
    #endif
  }
  #if defined(STANDARD) && !defined(USE_ENVMAP)
    radiance = mix(radiance, seamwalkMirrored(geometryViewDir, geometryNormal, material.roughness) * lit, seamwalk_fill);
    #ifdef USE_CLEARCOAT
      clearcoatRadiance = mix(clearcoatRadiance, seamwalkMirrored(geometryViewDir, geometryClearcoatNormal, material.clearcoatRoughness) * lit, seamwalk_fill);
    #endif
  #endif
}
`

const TONE_MAPPING_FUNCTIONS = { none: 'Linear', neutral: 'Neutral', aces: 'ACESFilmic', agx: 'AgX' }

/** three's own chunk then does nothing. */
const toneMappingOf = (terms: string[]): string => `
#ifdef TONE_MAPPING
  #undef TONE_MAPPING
  gl_FragColor.rgb = toneMapping(gl_FragColor.rgb) * (1.0 - dot(seamwalk_toneMappings, vec4(1.0))) + ${terms.join('+')};
#endif
`

/** The condition under which a pixel has a lightmap. */
function lightmapTestOf(shader: Shader, { shader: kind }: BakedMaterial): string {
  // See `surfaceFlagsOf` in the bake. Between corners of which only some have two sides, the glow decides.
  if (kind === 'blockout' || kind === 'sky') return 'abs(seamwalkSurface.w - 0.5) < 0.375 && seamwalkSurface.z > 0.0'
  // A material that only borrows its kind's lightmap has it at no intensity.
  return shader.lightMap ? 'lightMapIntensity > 0.0' : 'false'
}

/** An unlit material lacks the chunk of the lights, and has that part left out. */
function addEnvironment(shader: Shader, baked: BakedMaterial, { features }: Environment): void {
  const insert = (chunk: string, pattern: string): void => {
    shader.fragmentShader = shader.fragmentShader.replace(`#include <${chunk}>`, pattern)
  }
  if (features.includes('studio') || features.includes('map')) {
    insert('common', `$&${features.map((name) => `\n#define SEAMWALK_${name}`).join('')}${FUNCTIONS}`)
    insert('lights_fragment_maps', `$&${lightOf(lightmapTestOf(shader, baked))}`)
  }
  const terms = TONE_MAPPINGS.flatMap((name, i) =>
    features.includes(name)
      ? `${TONE_MAPPING_FUNCTIONS[name]}ToneMapping(gl_FragColor.rgb) * seamwalk_toneMappings[${i}]`
      : [],
  )
  if (terms.length === 0) return
  insert('common', '$&\nuniform vec4 seamwalk_toneMappings;')
  insert('tonemapping_fragment', `${toneMappingOf(terms)}$&`)
}

/** Matches what the patch adds to a program's key. That is the same for all of a world's materials at any one time. */
export const ENVIRONMENT_KEY = /environment\(.*?\)/

/** Makes a surface's patch. Each key of the environment is a uniform, such as `seamwalk_sky`. `noMap` is bound while it has no map. */
export function environmentPatches(environment: Environment, noMap: Texture): (baked: BakedMaterial) => ShaderPatch {
  const uniformOf = (key: string): { value: unknown } => ({
    get value() {
      return Reflect.get(environment, key) ?? noMap
    },
  })
  const uniforms = Object.fromEntries(Object.keys(environment).map((key) => [`seamwalk_${key}`, uniformOf(key)]))
  return (baked) => ({
    apply(shader) {
      Object.assign(shader.uniforms, uniforms)
      addEnvironment(shader, baked, environment)
    },
    key: () => `environment(${environment.features})`,
  })
}
