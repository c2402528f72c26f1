import { Color, type ColorRepresentation } from 'three'
import type { ObjectOverride } from '../../render/objects/model-objects.ts'

const KEYS = ['visible', 'tint', 'solid']

/** three leaves a colour as it is where it cannot read the new one. */
const isColour = (tint: ColorRepresentation): boolean =>
  [...new Color(Number.NaN, 0, 0).set(tint)].every(Number.isFinite) && !Number.isNaN(tint)

/** What is wrong with an override, whatever its object, and the fix. Null if nothing is. */
export function faultOf(override: ObjectOverride): string | null {
  if (typeof override !== 'object' || !override) return 'no override was given. Pass one such as { visible: false }.'
  const unknown = Object.keys(override).find((key) => !KEYS.includes(key))
  if (unknown !== undefined) return `an override has no key "${unknown}". Use visible, tint or solid.`
  for (const key of ['visible', 'solid'] as const) {
    const value: unknown = override[key]
    if (value === undefined || typeof value === 'boolean') continue
    return `\`${key}\` is ${JSON.stringify(value)}. Pass true or false.`
  }
  const { tint } = override
  if (tint === undefined || isColour(tint)) return null
  return `the tint ${JSON.stringify(tint)} is no colour. Pass one such as 'gold', '#ffc857' or a Color.`
}
