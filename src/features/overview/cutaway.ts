import { type Camera, type PerspectiveCamera, Plane, Vector3, Vector4, WebGLCoordinateSystem } from 'three'

/** Metres. Nearer to the plane than this, a camera would have next to no depth left. */
const LEAST_CLEARANCE = 0.1
/** The far plane leans with the near one. This keeps it beyond all that is in the picture. */
const FAR_SHARE = 0.999

const plane = new Plane()
const [nearPlane, corner, lens] = [new Vector4(), new Vector4(), new Vector3()]

/**
 * Hides all that is above a height, by laying the camera's near plane there (an oblique projection). Unlike a clipping
 * plane, that needs no other program, and culling follows it. `updateProjectionMatrix` undoes it.
 */
export function cutAbove(camera: PerspectiveCamera, height: number): void {
  camera.updateProjectionMatrix()
  camera.updateWorldMatrix(true, false)
  if (lens.setFromMatrixPosition(camera.matrixWorld).y < height + LEAST_CLEARANCE) return
  const { normal, constant } = plane.setComponents(0, -1, 0, height).applyMatrix4(camera.matrixWorldInverse)
  nearPlane.set(normal.x, normal.y, normal.z, constant)
  const { elements } = camera.projectionMatrix
  // The direction of that corner of the picture in which one gets below the plane soonest.
  corner.set(
    (Math.sign(normal.x) + elements[8]) / elements[0],
    (Math.sign(normal.y) + elements[9]) / elements[5],
    -1,
    0,
  )
  const descent = nearPlane.dot(corner)
  if (descent <= 0) return
  // Depth is `near` on the plane, and nears `far` with distance. `projectionMatrixInverse` stays, and still gives rays.
  const [near, far] = depthRangeOf(camera)
  const depth = nearPlane.multiplyScalar(((far - near) * FAR_SHARE) / descent)
  elements[2] = depth.x
  elements[6] = depth.y
  elements[10] = depth.z - near
  elements[14] = depth.w
}

function depthRangeOf({ reversedDepth, coordinateSystem }: Camera): [near: number, far: number] {
  if (reversedDepth) return [1, 0]
  return [coordinateSystem === WebGLCoordinateSystem ? -1 : 0, 1]
}
