// What is drawn only in a headset. It all has one kind of material, and so one program.
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  type ColorRepresentation,
  Mesh,
  MeshBasicMaterial,
  Object3D,
  Vector3,
} from 'three'

export type Shape = Mesh<BufferGeometry, MeshBasicMaterial>

const SIDES = 4
const [along, across, corner] = [new Vector3(), new Vector3(), new Vector3()]

function createShape(name: string, geometry: BufferGeometry, color: ColorRepresentation): Shape {
  const material = new MeshBasicMaterial({ color, transparent: true, depthWrite: false, fog: false, toneMapped: false })
  return Object.assign(new Mesh(geometry, material), { name, visible: false, frustumCulled: false, raycast() {} })
}

export function disposeShape(shape: Shape): void {
  shape.removeFromParent()
  shape.geometry.dispose()
  shape.material.dispose()
}

/** A black box to put round the head. It is drawn last, over everything. */
export function createCover(): Shape {
  const inside = new BoxGeometry(2, 2, 2).scale(-1, 1, 1).deleteAttribute('normal').deleteAttribute('uv')
  const cover = createShape('seamwalk cover', inside, 'black')
  cover.material.depthTest = false
  cover.renderOrder = Number.MAX_SAFE_INTEGER
  return cover
}

/** A tube through so many points, which `bendTube` gives. */
export function createTube(name: string, points: number): Shape {
  const index: number[] = []
  for (let a = 0; a < (points - 1) * SIDES; a++) {
    const b = a - (a % SIDES) + ((a + 1) % SIDES)
    index.push(a, b, a + SIDES, b, b + SIDES, a + SIDES)
  }
  const positions = new BufferAttribute(new Float32Array(points * SIDES * 3), 3)
  return createShape(name, new BufferGeometry().setAttribute('position', positions).setIndex(index), 'white')
}

/** The points are measured from `origin`. With fewer than it was made for, the rest of it is not drawn. */
export function bendTube({ geometry }: Shape, points: readonly Vector3[], origin: Vector3, radius: number): void {
  const positions = geometry.getAttribute('position')
  for (const [i, point] of points.entries()) {
    along.subVectors(points[i + 1] ?? point, points[i - 1] ?? point).normalize()
    across.crossVectors(along, Object3D.DEFAULT_UP).setLength(radius)
    for (let side = 0; side < SIDES; side++) {
      corner.copy(across).applyAxisAngle(along, (2 * Math.PI * side) / SIDES)
      corner.add(point).sub(origin)
      positions.setXYZ(i * SIDES + side, corner.x, corner.y, corner.z)
    }
  }
  positions.needsUpdate = true
  geometry.setDrawRange(0, (points.length - 1) * SIDES * 6)
}
