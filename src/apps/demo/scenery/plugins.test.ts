import { MeshStandardMaterial, PerspectiveCamera, ShaderLib } from 'three'
import { expect, test } from 'vitest'
import { aboveWater } from './above-water.ts'
import { wind } from './glsl/wind.ts'

function compiled(plugin, name) {
  const material = new MeshStandardMaterial({ name })
  const shader = { ...ShaderLib.physical, uniforms: {} }
  plugin.material(material)
  material.onBeforeCompile(shader)
  return { ...shader, key: material.customProgramCacheKey() }
}

test('the wind bends plants alone, in the program that all else has, and follows the clock', () => {
  const plugin = wind()
  const [leaves, foliage, paint] = ['Leaves', 'Foliage', 'constructor'].map((name) => compiled(plugin, name))
  expect(leaves.vertexShader).toMatch(/uniform float windTime;.*transformed \+= sway;\s*#include <project_vertex>/s)
  expect([foliage.vertexShader, foliage.key]).toEqual([leaves.vertexShader, leaves.key])
  expect(foliage.uniforms.windBend).not.toEqual(leaves.uniforms.windBend)
  expect([paint.key, paint.uniforms.windBend.value]).toEqual([leaves.key, [0, 0]])
  plugin.update(0.25)
  expect([leaves, foliage].map(({ uniforms }) => uniforms.windTime.value)).toEqual([0.25, 0.25])
})

test('the camera stays over the sea, but may go down to the inn', () => {
  const camera = new PerspectiveCamera()
  const { lateUpdate } = aboveWater().setup({ host: { camera: () => camera } })
  const heights = [-0.9, 0.1, 5, -138].map((y) => {
    camera.position.y = y
    lateUpdate()
    return camera.position.y
  })
  expect(heights).toEqual([0.35, 0.35, 5, -138])
})
