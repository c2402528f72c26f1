// The bake does not check a mode's types, and a wrong value would break every page that is sent it. Each of these
// throws instead, which ends the match with a message.
import type { Vec3 } from '../../format/space.ts'
import type { Steering } from './mode.ts'

const wrongResult = (hook: string, expected: string): Error =>
  new Error(`its \`${hook}\` must return ${expected}, or nothing`)

const isVec3 = (value: unknown): value is Vec3 =>
  Array.isArray(value) && [0, 1, 2].every((axis) => Number.isFinite(value[axis]))

export function readHint(result: unknown): string | null {
  if (typeof result === 'string' || typeof result === 'number') return String(result)
  if (!result) return null
  throw wrongResult('hint', 'a string')
}

export function readMarker(result: unknown): Vec3 | null {
  if (!result) return null
  if (isVec3(result)) return result
  throw wrongResult('marker', '[x, y, z]')
}

export function readCamera(result: unknown): { position: Vec3; target: Vec3 } | null {
  if (!result) return null
  const { position, target } = result as Record<string, unknown>
  if (isVec3(position) && isVec3(target)) return { position, target }
  throw wrongResult('camera', '{ position: [x, y, z], target: [x, y, z] }')
}

export function readSteering(result: unknown): Steering | null {
  if (!result) return null
  const { to, speed, straight } = result as Record<string, unknown>
  if (isVec3(to) && typeof speed === 'number' && !Number.isNaN(speed)) return { to, speed, straight: Boolean(straight) }
  throw wrongResult('steer', '{ to: [x, y, z], speed }')
}
