import type { Plugin } from 'seamwalk/three'

/** Sways all that is drawn with the material of this name. */
export function wind(name: string, metres = 0.15): Plugin {
  const uniforms = { windTime: { value: 0 }, windMetres: { value: metres } }
  const sway = `#include <begin_vertex>
    transformed.x += windMetres * sin(windTime * 1.5 + position.y + position.z * 0.3);`
  return {
    material(material) {
      if (material.name !== name) return
      material.onBeforeCompile = (shader) => {
        Object.assign(shader.uniforms, uniforms)
        shader.vertexShader = `uniform float windTime, windMetres;
          ${shader.vertexShader.replace('#include <begin_vertex>', sway)}`
      }
    },
    update(seconds) {
      uniforms.windTime.value += seconds
    },
  }
}
