import {
  Box3,
  type Camera,
  Euler,
  Frustum,
  Matrix4,
  type OrthographicCamera,
  Quaternion,
  Vector2,
  Vector3,
} from 'three'
import type { Box } from '../../format/space.ts'
import type { Renderer } from '../../render/backend.ts'
import type { Direction } from '../../streaming/travel/destination.ts'
import type { Viewpoint } from '../../streaming/view/viewpoint.ts'
import type { Orbit } from '../api/camera.ts'

const size = new Vector2()
const vector = new Vector3()

/** Which way a camera looks. One that looks steeply down has the yaw of its picture's top. */
export function directionOf(camera: Camera): Direction {
  const rotation = camera.getWorldQuaternion(new Quaternion())
  const back = new Vector3(0, 0, 1).applyQuaternion(rotation)
  const right = new Vector3(1, 0, 0).applyQuaternion(rotation)
  const pitch = Math.atan2(-back.y, Math.hypot(back.x, back.z))
  // A camera that hovers over the player leans whichever way it lags, while its picture keeps its sides.
  const isSteep = Math.abs(pitch) > Math.PI / 4
  return { yaw: isSteep ? Math.atan2(-right.z, right.x) : Math.atan2(back.x, back.z), pitch }
}

/** Leaves it alone if neither angle is given. */
export function turnCamera(camera: Camera, wanted: Partial<Direction>): void {
  if (wanted.yaw === undefined && wanted.pitch === undefined) return
  const { yaw, pitch } = { ...directionOf(camera), ...wanted }
  camera.quaternion.setFromEuler(new Euler(pitch, yaw, 0, 'YXZ'))
  if (camera.parent) camera.quaternion.premultiply(camera.parent.getWorldQuaternion(new Quaternion()).invert())
}

/** The metres that a pixel covers, one metre from a perspective camera whose picture has so many rows. */
const pixelOf = ({ projectionMatrix }: Camera, rows: number): number =>
  2 / (Math.abs(projectionMatrix.elements[5]) * Math.max(1, rows))

export function viewpointOf(camera: Camera, renderer: Renderer, orbit: Orbit | null): Viewpoint {
  // These two hold the field of view, or the picture's size, with the zoom.
  const [across, , , , , down] = camera.projectionMatrix.elements.map(Math.abs)
  const eyes = renderer.xr.isPresenting ? renderer.xr.getCamera().cameras : []
  const pixel =
    eyes.length > 0
      ? Math.min(...eyes.map((eye) => pixelOf(eye, eye.viewport?.w ?? 1)))
      : pixelOf(camera, renderer.getDrawingBufferSize(size).y)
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
