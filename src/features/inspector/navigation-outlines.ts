import type { Navigation, NavmeshPolygon, Plugin, Vec3 } from '../../world/api/index.ts'
import { drawLayers, type Layer } from './outlines.ts'

export type NavigationOutlineKind = 'navmesh' | 'routes'

/** Metres above the navmesh at which it is drawn, since that may lie a little under the ground. */
const LIFT = 0.1

function packed(points: readonly Vec3[], origin: Vec3): Float32Array {
  const numbers = new Float32Array(points.length * 3)
  for (const [i, [x, y, z]] of points.entries())
    numbers.set([x - origin[0], y + LIFT - origin[1], z - origin[2]], i * 3)
  return numbers
}

const segmentsOf = (route: readonly Vec3[]): Vec3[] => route.slice(1).flatMap((point, i) => [route[i], point])

/** The edges that only one of its triangles has. */
function borderOf({ triangles }: NavmeshPolygon): Vec3[] {
  const edges = new Map<string, Vec3[]>()
  for (const corners of triangles) {
    for (const [i, from] of corners.entries()) {
      const to = corners[(i + 1) % 3]
      if (!edges.delete(`${to} ${from}`)) edges.set(`${from} ${to}`, [from, to])
    }
  }
  return [...edges.values()].flat()
}

function navmeshLayers(navigation: Navigation, isOpen: boolean): Layer[] {
  const name = `${isOpen ? 'open' : 'closed'} navmesh`
  const common = { colour: isOpen ? '#2ea8ff' : '#ff4034', depthTest: true, inputs: () => [navigation.polygons()] }
  const polygons = (): NavmeshPolygon[] => navigation.polygons().filter((each) => each.isOpen === isOpen)
  const faces = (): Vec3[] => polygons().flatMap(({ triangles }) => triangles.flat())
  return [
    { ...common, name, isFilled: true, points: (_, origin) => packed(faces(), origin) },
    { ...common, name: `${name} edges`, points: (_, origin) => packed(polygons().flatMap(borderOf), origin) },
  ]
}

const routeLayers = (navigation: Navigation): Layer[] => [
  {
    name: 'routes of agents',
    colour: '#ff7a00',
    depthTest: false,
    points: (_, origin) => packed(navigation.routes().agents.flatMap(segmentsOf), origin),
  },
  {
    name: 'route of the player',
    colour: '#8a2bff',
    depthTest: false,
    points: (_, origin) => packed(segmentsOf(navigation.routes().player), origin),
  },
]

/** Draws the navmesh around the observers, or the routes of agents and of the player. */
export const navigationOutlines = (kind: NavigationOutlineKind): Plugin => ({
  setup({ world }) {
    let isDisposed = false
    let remove: (() => void) | undefined
    function draw(navigation: Navigation): void {
      const layers =
        kind === 'routes' ? routeLayers(navigation) : [true, false].flatMap((open) => navmeshLayers(navigation, open))
      remove = world.addPlugin(drawLayers(layers))
    }
    world.navigation().then(
      (navigation) => isDisposed || draw(navigation),
      (error: unknown) => isDisposed || reportError(error),
    )
    return {
      dispose() {
        isDisposed = true
        remove?.()
      },
    }
  },
})
