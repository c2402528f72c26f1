// For three's tone mappings at an exposure of 1: the light that each turns into a given colour. The numbers are theirs.
import { ACESFilmicToneMapping, AgXToneMapping, Matrix3, NeutralToneMapping } from 'three'
import { float, mix, smoothstep, vec3 } from 'three/tsl'
import type { Node } from 'three/webgpu'
import type { Vector } from './uniforms.ts'

/** White would take endless light. */
const BRIGHTEST = 0.985

const leastOf = ({ r, g, b }: Vector): Node<'float'> => r.min(g).min(b)

function times({ elements: e }: Matrix3, colour: Vector): Vector {
  const [x, y, z] = [0, 1, 2].map((row) => colour.dot(vec3(e[row], e[row + 3], e[row + 6])))
  return vec3(x, y, z)
}

function beforeNeutral(colour: Vector): Vector {
  const [start, rest] = [0.76, 0.24]
  const given = colour.r.max(colour.g).max(colour.b).max(1e-6)
  // It turns bright light pale, so a strong colour has to stay a little darker.
  const shown = given.min(mix(0.86, BRIGHTEST, smoothstep(0, 0.35, leastOf(colour).div(given)))).toVar()
  const peak = shown
    .greaterThan(start)
    .select(
      float(rest * rest)
        .div(shown.oneMinus())
        .add(start - rest),
      shown,
    )
    .toVar()
  const kept = peak.sub(shown).mul(0.15).add(1).reciprocal()
  const light = colour.div(given).sub(kept.oneMinus()).div(kept).max(0).mul(peak).toVar()
  const least = leastOf(light).min(0.04)
  return light.add(least.sqrt().mul(0.4).sub(least))
}

const FROM_ACES_OUTPUT = new Matrix3(
  1.60475,
  -0.53108,
  -0.07367,
  -0.10208,
  1.10813,
  -0.00605,
  -0.00327,
  -0.07276,
  1.07602,
).invert()
const FROM_ACES_INPUT = new Matrix3(
  0.59719,
  0.35458,
  0.04823,
  0.076,
  0.90834,
  0.01566,
  0.0284,
  0.13383,
  0.83777,
).invert()

function beforeAces(colour: Vector): Vector {
  const fitted = times(FROM_ACES_OUTPUT, colour).clamp(0, BRIGHTEST).toVar()
  // Its curve is a ratio of two quadratics.
  const a = fitted.mul(-0.983729).add(1)
  const b = fitted.mul(-0.432951).add(0.0245786)
  const c = fitted.mul(-0.238081).sub(0.000090537)
  const root = b.mul(b).sub(a.mul(c).mul(4)).sqrt().sub(b).div(a.mul(2))
  return times(FROM_ACES_INPUT, root).mul(0.6)
}

const TO_REC_2020 = new Matrix3(0.6274, 0.3293, 0.0433, 0.0691, 0.9195, 0.0113, 0.0164, 0.088, 0.8956)
const FROM_AGX_OUTSET = new Matrix3(
  1.1271,
  -0.11061,
  -0.01649,
  -0.14133,
  1.15782,
  -0.01649,
  -0.14133,
  -0.11061,
  1.25194,
).invert()
const FROM_AGX_INSET = new Matrix3(0.85663, 0.09512, 0.04825, 0.13732, 0.76124, 0.10144, 0.1119, 0.0768, 0.8113)
  .multiply(TO_REC_2020)
  .invert()
const AGX_STOPS = { least: -12.47393, most: 4.026069 }
/** From the highest power down. */
const AGX_CURVE = [15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232]
const AGX_SLOPE = AGX_CURVE.slice(0, -1).map((factor, i) => factor * (AGX_CURVE.length - 1 - i))

const polynomialAt = (x: Vector, [first, ...others]: number[]): Vector =>
  others.reduce((sum: Vector, factor) => sum.mul(x).add(factor), vec3(first))

function beforeAgx(colour: Vector): Vector {
  const curved = times(
    FROM_AGX_OUTSET,
    times(TO_REC_2020, colour)
      .max(0)
      .pow(1 / 2.2),
  )
    .clamp(0.01, BRIGHTEST)
    .toVar()
  // The curve is nearly a logistic one, from which two of Newton's steps are enough.
  let x: Vector = curved.div(curved.oneMinus()).log().div(9).add(0.606).clamp(0.1, 1).toVar()
  for (let step = 0; step < 2; step++)
    x = x
      .sub(polynomialAt(x, AGX_CURVE).sub(curved).div(polynomialAt(x, AGX_SLOPE)))
      .clamp(0, 1)
      .toVar()
  return times(
    FROM_AGX_INSET,
    x
      .mul(AGX_STOPS.most - AGX_STOPS.least)
      .add(AGX_STOPS.least)
      .exp2(),
  )
}

const INVERSES: Partial<Record<number, (colour: Vector) => Vector>> = {
  [NeutralToneMapping]: beforeNeutral,
  [ACESFilmicToneMapping]: beforeAces,
  [AgXToneMapping]: beforeAgx,
}

/** Any other tone mapping is taken to be linear. */
export const lightBefore = (toneMapping: number, colour: Vector): Vector => INVERSES[toneMapping]?.(colour) ?? colour
