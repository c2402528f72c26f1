import {
  Box3,
  type Camera,
  Frustum,
  Matrix4,
  type OrthographicCamera,
  Vector2,
  Vector3,
  type WebGLRenderer,
} from 'three'
import type { Box, Vec3 } from '../../format/space.ts'
import type { Viewpoint } from '../../streaming/view/viewpoint.ts'

/** The sphere in which a camera that follows a player stays, however it is turned. */
export interface Orbit {
  centre: Vec3
  radius: number
}

const size = new Vector2()
const vector = new Vector3()

export function viewpointOf(camera: Camera, renderer: WebGLRenderer, orbit: Orbit | null): Viewpoint {
  // These two hold the field of view, or the picture's size, with the zoom.
  const [across, , , , , down] = camera.projectionMatrix.elements.map(Math.abs)
  const pixel = 2 / (down * Math.max(1, renderer.getDrawingBufferSize(size).y))
  const position = camera.getWorldPosition(vector).toArray()
  if (!(camera as OrthographicCamera).isOrthographicCamera) {
    return { kind: 'perspective', position: orbit?.centre ?? position, radius: orbit?.radius ?? 0, pixel }
  }
  const direction = camera.getWorldDirection(vector).toArray()
  return { kind: 'orthographic', position, direction, radius: Math.hypot(1 / across, 1 / down), pixel }
}

/** Returns a test of whether a box is in a camera's picture. */
export function pictureOf(camera: Camera): (box: Box) => boolean {
  const frustum = new Frustum().setFromProjectionMatrix(
    new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse),
    camera.coordinateSystem,
    camera.reversedDepth,
  )
  const bounds = new Box3()
  return ({ min, max }) => {
    bounds.min.fromArray(min)
    bounds.max.fromArray(max)
    return frustum.intersectsBox(bounds)
  }
}
