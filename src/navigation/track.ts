import { distance, type Vec3 } from '../format/space.ts'
import { between } from './refine.ts'

/** A line of points, and how far along it an agent has come. */
export class Track {
  readonly length: number
  /** False for a straight line that stands for a way within a sector. */
  readonly isOnGround: boolean
  metres = 0
  readonly #points: readonly Vec3[]
  /** From the first point to each. */
  readonly #metresTo: number[] = [0]
  #next = 1

  /** A line that stands for a way has that way's `length`. */
  constructor(points: readonly Vec3[], length?: number) {
    this.#points = points
    for (let i = 1; i < points.length; i++) {
      this.#metresTo.push(this.#metresTo[i - 1] + (length ?? distance(points[i - 1], points[i])))
    }
    this.length = this.#metresTo[points.length - 1]
    this.isOnGround = length === undefined
  }

  get hasEnded(): boolean {
    return this.metres >= this.length
  }

  get share(): number {
    return this.hasEnded ? 1 : this.metres / this.length
  }

  position(): Vec3 {
    const next = this.#nextPoint()
    const [from, to] = [this.#metresTo[next - 1], this.#metresTo[next]]
    const share = this.metres >= to ? 1 : (this.metres - from) / (to - from)
    return between(this.#points[next - 1], this.#points[next], share)
  }

  /** Goes on to its next point, or by `most` metres if that is farther. */
  skipAhead(most: number): void {
    this.metres = Math.min(this.#metresTo[this.#nextPoint()], this.metres + most)
  }

  /** What is left of it, for an agent that is at `from`, on its way to the present position. */
  restFrom(from: Vec3): Track {
    return new Track([from, ...this.pointsLeft()])
  }

  /** From the present position on. */
  pointsLeft(): Vec3[] {
    return [this.position(), ...this.#points.slice(this.#nextPoint())]
  }

  #nextPoint(): number {
    while (this.#next < this.#points.length - 1 && this.#metresTo[this.#next] <= this.metres) this.#next++
    return this.#next
  }
}
