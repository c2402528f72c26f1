import type { Plugin } from 'seamwalk/three'
import { PLANTS } from '../plants.ts'

/**
 * A plant's `uv.y` is the height above its roots. Gusts cross the island from the
 * west. The sway is taken back after the projection: shadows are cast by plants at rest, and must be looked up there.
 */
const SWAY = `
vec3 sway = vec3(0.0);
if (windBend.y > 0.0) {
  mat4 plant = modelMatrix;
  #ifdef USE_INSTANCING
  plant *= instanceMatrix;
  #endif
  vec3 place = (plant * vec4(position, 1.0)).xyz;
  float gust = 0.35 + 0.65 * sin(windTime * 1.3 - place.x * 0.16 + 1.5 * sin(place.z * 0.07));
  vec3 flutter = 0.22 * sin(windTime * vec3(2.9, 3.7, 3.3) + place.zxy * 1.7);
  vec3 push = (vec3(0.95, 0.0, 0.3) * gust + flutter) * windBend.y * max(0.0, uv.y - windBend.x);
  sway = push * mat3(plant) / length(plant[0].xyz);
}
transformed += sway;
#include <project_vertex>
transformed -= sway;`

/**
 * Sways the trees, the crops and the grass. All else gets the same shader with no lean: plants then share their programs
 * with other things, and the first step waits for two links fewer.
 */
export function wind(): Plugin {
  const windTime = { value: 0 }
  return {
    material(material) {
      const windBend = { value: PLANTS.get(material.name) ?? [0, 0] }
      material.onBeforeCompile = (shader) => {
        Object.assign(shader.uniforms, { windTime, windBend })
        shader.vertexShader = shader.vertexShader
          .replace('#include <common>', '$&\nuniform float windTime;\nuniform vec2 windBend;')
          .replace('#include <project_vertex>', SWAY)
      }
    },
    update(seconds) {
      windTime.value += seconds
    },
  }
}
