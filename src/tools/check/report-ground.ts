// The navmesh and some routes, for the report's maps. The navmesh is a picture, so its size does not grow with the world.

import { openFileStore } from '../../bake/file-store.ts'
import { encodePng } from '../../bake/image/encode.ts'
import type { GroundPolygon } from '../../bake/navmesh/grounds.ts'
import { boundsOfSector, keyOf } from '../../format/navmesh.ts'
import { type Box, distance, distanceXZ, type Vec3, widthOf } from '../../format/space.ts'
import { Navigator } from '../../navigation/navigator.ts'
import type { CheckContext } from './finding.ts'
import { Reach } from './reach.ts'

/** What one map shows, and how many pixels its longer side has. */
export interface MapFrame {
  bounds: Box
  pixels: number
}

interface Canvas {
  bounds: Box
  /** Metres. */
  pixel: number
  width: number
  height: number
  colours: Uint32Array
}

/** RGBA, as little-endian words. Where storeys overlap, the higher number shows. */
const COLOURS = { unreached: 0x70909090, reached: 0x90e09a2f }
const MOST_ROUTES = 12

function fill({ bounds, pixel, width, height, colours }: Canvas, { corners }: GroundPolygon, colour: number): void {
  const points = corners.map(([x, , z]) => [(x - bounds.min[0]) / pixel, (z - bounds.min[2]) / pixel])
  const rows = points.map(([, z]) => z)
  const last = Math.min(height, Math.round(Math.max(...rows)))
  for (let row = Math.max(0, Math.round(Math.min(...rows))); row < last; row++) {
    const middle = row + 0.5
    const crossings = points.flatMap(([x, z], i) => {
      const [nextX, nextZ] = points[(i + 1) % points.length]
      return z < middle === nextZ < middle ? [] : x + ((nextX - x) * (middle - z)) / (nextZ - z)
    })
    const end = Math.min(width, Math.round(Math.max(...crossings)))
    for (let column = Math.max(0, Math.round(Math.min(...crossings))); column < end; column++)
      colours[row * width + column] = Math.max(colours[row * width + column], colour)
  }
}

function canvasOf({ bounds, pixels }: MapFrame): Canvas {
  const pixel = Math.max(widthOf(bounds), 0.01) / pixels
  const [width, height] = [0, 2].map((axis) => Math.max(1, Math.round((bounds.max[axis] - bounds.min[axis]) / pixel)))
  return { bounds, pixel, width, height, colours: new Uint32Array(width * height) }
}

/** For each frame, the URL of a picture of its ground: that which the player can get to, and the rest. */
export async function picturesOfGround(frames: readonly MapFrame[], context: CheckContext): Promise<string[]> {
  const { grounds, shape } = await context.groundMap()
  const reach = await Reach.fromStart(context)
  await reach?.jump()
  const sectors = new Map(grounds.all.flatMap((ground) => ground.sectors).map((place) => [keyOf(place), place]))
  const urls: string[] = []
  for (const frame of frames) {
    const canvas = canvasOf(frame)
    for (const place of sectors.values()) {
      if (distanceXZ(boundsOfSector(place, shape.tileSize), canvas.bounds) > 0) continue
      for (const polygon of await grounds.polygonsAt(place))
        fill(canvas, polygon, reach?.has(polygon.ground) ? COLOURS.reached : COLOURS.unreached)
    }
    const { width, height, colours } = canvas
    const png = await encodePng({ width, height, data: new Uint8Array(colours.buffer) })
    urls.push(`data:image/png;base64,${png.toString('base64')}`)
  }
  return urls
}

/** The routes from the start to a few zones all over the world. One that takes a path is in several parts. */
export async function routesFromStart({ world }: CheckContext): Promise<Vec3[][]> {
  const { start, navmesh } = world.manifest
  if (!start || start.flyTowards || !navmesh) return []
  const store = openFileStore(world.store)
  const navigator = new Navigator()
  navigator.open({ file: navmesh, read: async (file) => new Uint8Array(store.get(file)) })
  const entrances = world.zones.flatMap(({ exits = [] }) => exits.map(({ to }) => to.position))
  const goals = world.zones.filter((zone) => !zone.start.flyTowards && zone.id !== start.zone)
  const stride = Math.ceil(goals.length / MOST_ROUTES)
  const parts: Vec3[][] = []
  for (const goal of goals.filter((_, i) => i % stride === 0)) {
    const route = (await navigator.findRoute(start.position, goal.start.position, { nearest: true })) ?? []
    for (const [i, point] of route.entries()) {
      if (i === 0 || entrances.some((entrance) => distance(entrance, point) < 2)) parts.push([])
      parts[parts.length - 1].push(point)
    }
  }
  navigator.close()
  return parts
}
