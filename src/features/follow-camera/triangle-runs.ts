import { Box3, type BufferAttribute, type BufferGeometry, Matrix4, Triangle } from 'three'

/** Triangles that follow each other in a geometry. */
interface Run {
  first: number
  end: number
  bounds: Box3
  /** That of its widest triangle. */
  width: number
}

const RUN_TRIANGLES = 16

const triangle = new Triangle()
const [localBox, triangleBox] = [new Box3(), new Box3()]
const toLocal = new Matrix4()

/** The least of its three heights. */
function widthOf(of: Triangle): number {
  const { a, b, c } = of
  const longestEdge = Math.sqrt(Math.max(a.distanceToSquared(b), b.distanceToSquared(c), c.distanceToSquared(a)))
  return longestEdge > 0 ? (2 * of.getArea()) / longestEdge : 0
}

const boxOf = ({ a, b, c }: Triangle): Box3 => triangleBox.set(a, a).expandByPoint(b).expandByPoint(c)

/** Finds the wide triangles of a geometry near a place. It measures them a part at a time, so that no frame is long. */
export class TriangleRuns {
  readonly #geometry: BufferGeometry
  readonly #position: BufferAttribute
  readonly #index: BufferAttribute | null
  readonly #version: number
  readonly #runs: Run[] = []
  /** By triangle. */
  readonly #widths: Float32Array

  constructor(geometry: BufferGeometry) {
    this.#geometry = geometry
    this.#position = geometry.attributes.position as BufferAttribute
    this.#index = geometry.index
    this.#version = this.#versionNow()
    this.#widths = new Float32Array(Math.floor((this.#index ?? this.#position).count / 3))
  }

  /** False once the geometry has been edited. */
  isCurrent(): boolean {
    const { attributes, index } = this.#geometry
    return attributes.position === this.#position && index === this.#index && this.#versionNow() === this.#version
  }

  /** Measures about `most` more triangles. Returns how many it did. */
  measure(most: number): number {
    const count = this.#widths.length
    const before = this.#runs.at(-1)?.end ?? 0
    let first = before
    while (first < count && first - before < most) {
      const run = { first, end: Math.min(count, first + RUN_TRIANGLES), bounds: new Box3(), width: 0 }
      for (let number = run.first; number < run.end; number++) {
        run.bounds.union(boxOf(this.#read(number)))
        this.#widths[number] = widthOf(triangle)
        run.width = Math.max(run.width, this.#widths[number])
      }
      this.#runs.push(run)
      first = run.end
    }
    return first - before
  }

  /** `box`, `leastWidth` and the triangle that `visit` is lent are in world coordinates. */
  forEachNear(box: Box3, leastWidth: number, toWorld: Matrix4, visit: (triangle: Triangle) => void): void {
    const leastLocalWidth = leastWidth / toWorld.getMaxScaleOnAxis()
    localBox.copy(box).applyMatrix4(toLocal.copy(toWorld).invert())
    for (const { first, end, bounds, width } of this.#runs) {
      if (width < leastLocalWidth || !bounds.intersectsBox(localBox)) continue
      for (let number = first; number < end; number++) {
        if (this.#widths[number] < leastLocalWidth || !boxOf(this.#read(number)).intersectsBox(localBox)) continue
        for (const corner of [triangle.a, triangle.b, triangle.c]) corner.applyMatrix4(toWorld)
        if (widthOf(triangle) >= leastWidth) visit(triangle)
      }
    }
  }

  #versionNow(): number {
    return (this.#position.version ?? 0) + (this.#index?.version ?? 0)
  }

  #read(number: number): Triangle {
    const [index, at] = [this.#index?.array, number * 3]
    if (!index) return triangle.setFromAttributeAndIndices(this.#position, at, at + 1, at + 2)
    return triangle.setFromAttributeAndIndices(this.#position, index[at], index[at + 1], index[at + 2])
  }
}
