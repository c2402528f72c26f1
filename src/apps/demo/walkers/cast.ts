import type { Vec3 } from 'seamwalk/react'

/** The inn's room lies far under the harbour. Routes find the way in by themselves, through its door. */
export const STOPS = {
  harbour: [-96, 1.8, 192],
  fields: [-196, 12.5, 14],
  inn: [-95.5, -140, 148],
} satisfies Record<string, Vec3>

export interface WalkerPart {
  name: string
  /** They begin at the first, and go round for ever. */
  stops: (keyof typeof STOPS)[]
  /** Metres east and south of each stop at which they stand, since those whom nobody is near do not make room. */
  aside: [number, number]
  /** Metres a second. */
  speed: number
  restSeconds: number
  says: string
}

/** Where a walker stands at one of their stops. */
export function placeAt({ stops, aside: [east, south] }: WalkerPart, index: number): Vec3 {
  const [x, y, z] = STOPS[stops[index]]
  return [x + east, y, z + south]
}

/** In the order of the figures in `walkers.glb`. */
export const CAST: WalkerPart[] = [
  {
    name: 'Carter',
    stops: ['harbour', 'fields', 'inn'],
    aside: [0.8, 0],
    speed: 1.6,
    restSeconds: 6,
    says: 'Fish up to the mill, flour down to the inn.\nI walk it whether you are watching or not.',
  },
  {
    name: 'Farmhand',
    stops: ['fields', 'inn', 'harbour'],
    aside: [-1.6, -1],
    speed: 1.7,
    restSeconds: 12,
    says: 'The wheat grows without me. I only go up to count it.',
  },
  {
    name: 'Baker',
    stops: ['inn', 'fields', 'harbour'],
    aside: [-1.2, 0.8],
    speed: 1.5,
    restSeconds: 9,
    says: 'Follow me and you will find the mill, or the inn.\nIt depends which way I am going.',
  },
  {
    name: 'Old sailor',
    stops: ['inn', 'harbour'],
    aside: [0, -1.2],
    speed: 1.2,
    restSeconds: 18,
    says: 'There was a beacon on the summit once.\nThey say that it will burn again when all eight shells are found.',
  },
]
