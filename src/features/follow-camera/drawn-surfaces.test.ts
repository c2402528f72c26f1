import { BoxGeometry, InstancedMesh, Matrix4, Mesh, PlaneGeometry, Vector3 } from 'three'
import { expect, test } from 'vitest'
import { DrawnSurfaces } from './drawn-surfaces.ts'

function castAlongZ(mesh) {
  const surfaces = new DrawnSurfaces()
  mesh.updateMatrixWorld()
  surfaces.add(mesh)
  return (x, seconds = 1) => surfaces.clearance(new Vector3(x, 0, 0), new Vector3(0, 0, 1), 10, 0.25, seconds)
}

test('an instance counts at the size at which it is drawn, and one that the ball begins in does not', () => {
  const mesh = new InstancedMesh(new BoxGeometry(), undefined, 3)
  mesh.setMatrixAt(0, new Matrix4().makeScale(2, 2, 2).setPosition(0, 0, 5))
  mesh.setMatrixAt(1, new Matrix4().makeScale(0.05, 9, 0.05).setPosition(5, 0, 5))
  mesh.setMatrixAt(2, new Matrix4().makeScale(2, 2, 0.01).setPosition(9, 0, 0.1))
  const cast = castAlongZ(mesh)
  expect([0, 1.15, 5, 9].map((x) => cast(x))).toEqual([expect.closeTo(3.75), expect.closeTo(3.8), 10, 10])
})

test('a heavy mesh is measured over several frames, and again once it is edited', () => {
  const wall = new Mesh(new PlaneGeometry(60, 60, 60, 60).translate(0, 29, 4))
  const cast = castAlongZ(wall)
  const frames = () => Array.from({ length: 5 }, () => cast(0, 0.01))
  expect(frames()).toEqual([10, 10, 10, expect.closeTo(3.75), expect.closeTo(3.75)])
  wall.geometry.translate(0, 0, 1)
  cast(0)
  expect(frames().at(-1)).toBeCloseTo(4.75)
  wall.visible = false
  expect(cast(0)).toBe(10)
})
