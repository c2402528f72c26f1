import { BufferAttribute, BufferGeometry, EdgesGeometry, LineBasicMaterial, LineSegments, Vector3 } from 'three'
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js'
import { modeSceneId, type SpawnPoint, type Trigger } from '../../format/manifest.ts'
import { cornersOf, type Vec3 } from '../../format/space.ts'
import type { Collider } from '../../rapier/engine.ts'
import type { World } from '../../three/create-world.ts'

export type OutlineKind = 'triggers' | 'colliders' | 'spawns'

function edgesOf(trigger: Trigger): number[] {
  const numbers = 'box' in trigger ? cornersOf(trigger.box) : trigger.hull
  const points = Array.from({ length: numbers.length / 3 }, (_, i) => new Vector3().fromArray(numbers, i * 3))
  return [...new EdgesGeometry(new ConvexGeometry(points)).attributes.position.array]
}

const ring = ([x, y, z]: Vec3, radius: number): number[] =>
  Array.from({ length: 64 }, (_, i) => (((i + 1) >> 1) * Math.PI) / 16).flatMap((angle) => [
    x + radius * Math.sin(angle),
    y + 0.1,
    z + radius * Math.cos(angle),
  ])

/** A post with a pointer the way it faces, a ring at its foot, and another at its enemy radius. */
function linesOfSpawn({ position, yaw, enemyRadius }: SpawnPoint): number[] {
  const [x, y, z] = position
  const pointer = [x, y + 2, z, x - Math.sin(yaw), y + 2, z - Math.cos(yaw)]
  return [...position, x, y + 2, z, ...pointer, ...ring(position, 0.5), ...ring(position, enemyRadius)]
}

const KINDS: Record<OutlineKind, { colour: string; depthTest: boolean; lines(world: World): Float32Array }> = {
  triggers: {
    colour: '#ffd23c',
    depthTest: false,
    lines({ streamer, store }) {
      const scene = streamer?.graph.manifest.game?.scenes.find(
        ({ name }) => modeSceneId(name) === store.getState().scene,
      )
      const areas = scene?.volumes.map(({ bounds }) => ({ box: bounds })) ?? []
      const zones = [...store.getState().zones.keys()].flatMap((id) => streamer?.graph.zones.get(id) ?? [])
      const volumes = zones.flatMap(({ triggers, exits = [] }) => [...triggers, ...exits.map(({ volume }) => volume)])
      return Float32Array.from([...volumes, ...areas].flatMap(edgesOf))
    },
  },
  spawns: {
    colour: '#3cf0ff',
    depthTest: false,
    lines: ({ game }) => Float32Array.from(game?.spawns().flatMap(linesOfSpawn) ?? []),
  },
  colliders: {
    colour: '#ff3cc8',
    depthTest: true,
    // What Rapier itself holds, and not what the bake meant it to.
    lines: ({ host }) =>
      host.engine.world.debugRender(
        undefined,
        (each: Collider) => each.isEnabled() && !each.isSensor() && !each.parent(),
      ).vertices,
  },
}

/** Draws the triggers of loaded zones, the colliders of attached ones, or a mode's spawn points, until the returned cancel is called. */
export function showOutlines(world: World, kind: OutlineKind): () => void {
  const { colour, depthTest, lines } = KINDS[kind]
  const material = new LineBasicMaterial({ color: colour, depthTest, fog: false, toneMapped: false })
  const object = Object.assign(new LineSegments(new BufferGeometry(), material), {
    name: `seamwalk ${kind}`,
    frustumCulled: false,
    renderOrder: 1,
  })
  function redraw(): void {
    if (!world.host.engine.isAlive()) return
    object.geometry.dispose()
    object.geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(lines(world), 3))
    world.host.invalidate()
  }
  redraw()
  world.host.scene.add(object)
  const matters = (state: string): boolean => state === (kind === 'colliders' ? 'attached' : 'unloaded')
  const cancels = [
    world.events.on('state', ({ state, from }) => (matters(state) || matters(from)) && redraw()),
    world.events.on('spawn', redraw),
    world.store.subscribe((now, before) => now.scene !== before.scene && redraw()),
  ]
  return () => {
    for (const cancel of cancels) cancel()
    object.removeFromParent().geometry.dispose()
    material.dispose()
    world.host.invalidate()
  }
}
