import { Box3, Ray, type Sphere, type Triangle, Vector3 } from 'three'

/** A ball this near to a triangle, in metres, has met it. */
const TOUCHING = 0.001
const MOST_STEPS = 16

const [centre, toNearest] = [new Vector3(), new Vector3()]

/** Finds how far a ball gets along a line, among the triangles that it is shown. */
export class BallCast {
  /** Metres to the nearest triangle so far. */
  distance = 0
  /** Around all that it can still meet. */
  readonly bounds = new Box3()
  readonly #ray = new Ray()
  #far = 0
  #radius = 0

  begin(from: Vector3, direction: Vector3, far: number, radius: number): void {
    this.#ray.set(from, direction)
    this.#far = far
    this.#radius = radius
    this.#shorten(far)
  }

  isSame(from: Vector3, direction: Vector3, far: number, radius: number): boolean {
    const ray = this.#ray
    return ray.origin.equals(from) && ray.direction.equals(direction) && far === this.#far && radius === this.#radius
  }

  isNear(sphere: Sphere): boolean {
    return this.bounds.intersectsSphere(sphere)
  }

  /** The gap to a triangle is a convex function of the way gone, so Newton's steps never pass the point of contact. */
  readonly stopAt = (triangle: Triangle): void => {
    let gone = 0
    for (let step = 0; step < MOST_STEPS && gone < this.distance; step++) {
      triangle.closestPointToPoint(this.#ray.at(gone, centre), toNearest).sub(centre)
      const gap = toNearest.length() - this.#radius
      if (gap < TOUCHING) {
        // What it begins in, such as a curtain that the player walks through, does not stop it.
        if (gone > 0) this.#shorten(gone)
        return
      }
      const closingRate = toNearest.normalize().dot(this.#ray.direction)
      if (closingRate <= 0) return
      gone += gap / closingRate
    }
  }

  #shorten(distance: number): void {
    const { origin } = this.#ray
    this.distance = distance
    this.bounds.set(origin, origin).expandByPoint(this.#ray.at(distance, centre)).expandByScalar(this.#radius)
  }
}
