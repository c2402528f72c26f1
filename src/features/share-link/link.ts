import { MathUtils } from 'three'
import type { Pose, Vec3 } from '../../world/api/index.ts'

/** What a URL's `at`, `yaw` and `pitch` ask for. A value that is bad is left out, and has a line in `problems`. */
export interface PoseLink extends Partial<Pose> {
  problems: string[]
}

const KEYS = ['at', 'yaw', 'pitch']
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i
/** No world is so many metres wide. */
const LARGEST = 1e9

function numbersOf(text: string, count: number): number[] | null {
  const parts = text.split(',').map((part) => part.trim())
  const isGood = parts.length === count && parts.every((part) => NUMBER.test(part) && Math.abs(Number(part)) < LARGEST)
  return isGood ? parts.map(Number) : null
}

/** Reads a query such as `?at=1,0,-4&yaw=90&pitch=-10`, whose angles are in degrees. */
export function readPoseLink(search: string): PoseLink {
  const query = new URLSearchParams(search)
  const link: PoseLink = { problems: [] }
  for (const key of ['at', 'yaw', 'pitch'] as const) {
    const text = query.get(key)
    if (text === null) continue
    const numbers = numbersOf(text, key === 'at' ? 3 : 1)
    const expected = key === 'at' ? 'three numbers, such as at=4,0,-2.5' : 'a number of degrees'
    if (!numbers) link.problems.push(`The link's "${key}" was ignored: it must be ${expected}.`)
    else if (key === 'at') link.position = numbers as Vec3
    else link[key] = MathUtils.degToRad(numbers[0])
  }
  return link
}

const rounded = (value: number, digits: number): number => Number(value.toFixed(digits))

/** The query for a pose, to a centimetre and a tenth of a degree. */
export function queryOf({ position, yaw, pitch }: Pose): string {
  const [yawDegrees, pitchDegrees] = [yaw, pitch].map((angle) => rounded(MathUtils.radToDeg(angle), 1))
  return `at=${position.map((value) => rounded(value, 2))}&yaw=${yawDegrees}&pitch=${pitchDegrees}`
}

/** A URL with a pose's query in place of the one that it had. All else stays as it was written. */
export function withPoseQuery(href: string, query: string): string {
  const url = new URL(href)
  const others = url.search
    .slice(1)
    .split('&')
    .filter((pair) => !KEYS.includes(pair.split('=')[0]))
  url.search = [...others, query].filter(Boolean).join('&')
  return url.href
}
