import { type Color, type HemisphereLight, Vector3 } from 'three'
import type { Lighting } from './lighting.ts'

/** What the constant and the linear spherical harmonics each give to a surface's irradiance. */
const CONSTANT = 0.886227
const LINEAR = 1.023328
/** So that no place is wholly black. */
const LEAST_LIGHT = 0.16

const bands = [0, 1, 2, 3].map(() => new Vector3())
const scratch = new Vector3()
/** How much brighter than the mean it is on the bright side, and darker on the other. */
const swing = new Vector3()
const sum = ({ x, y, z }: Vector3): number => x + y + z

/**
 * Makes a hemisphere light stand for a baked probe and an environment. All are a constant plus a term linear in the normal; the light has
 * one direction for all three colours, which is taken where their sum is brightest.
 */
export function setFromProbe(
  light: HemisphereLight,
  { sky, bounce, ambient }: Lighting,
  skylight: Color,
  groundLight: Color,
): void {
  for (const [k, band] of bands.entries()) {
    band.fromArray(bounce, k * 3).multiply(scratch.setFromColor(groundLight))
    band.addScaledVector(scratch.setFromColor(skylight), sky[k]).divideScalar(Math.PI)
    band.add(scratch.fromArray(ambient, k * 3)).multiplyScalar(k === 0 ? CONSTANT : LINEAR)
  }
  const [mean, y, z, x] = bands
  const direction = light.position.set(sum(x), sum(y) + 1e-6, sum(z)).normalize()
  swing.setScalar(0).addScaledVector(x, direction.x).addScaledVector(y, direction.y).addScaledVector(z, direction.z)
  light.color.setFromVector3(scratch.addVectors(mean, swing).clampScalar(LEAST_LIGHT, Infinity))
  light.groundColor.setFromVector3(scratch.subVectors(mean, swing).clampScalar(LEAST_LIGHT, Infinity))
}
