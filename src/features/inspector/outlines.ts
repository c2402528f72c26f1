import { BufferAttribute, BufferGeometry, EdgesGeometry, LineBasicMaterial, LineSegments, Vector3 } from 'three'
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js'
import { modeSceneId, type SpawnPoint, type Trigger } from '../../format/manifest.ts'
import { cornersOf, minus, type Vec3 } from '../../format/space.ts'
import type { AssembledWorld } from '../../world/create-world.ts'

type Parts = Pick<AssembledWorld, 'host' | 'store' | 'events' | 'travel' | 'physics' | 'match'>

export type OutlineKind = 'triggers' | 'colliders' | 'spawns'

function edgesOf(trigger: Trigger, origin: Vec3): number[] {
  const numbers = 'box' in trigger ? cornersOf(trigger.box) : trigger.hull
  const points = Array.from({ length: numbers.length / 3 }, (_, i) =>
    new Vector3().fromArray(numbers, i * 3).sub(new Vector3(...origin)),
  )
  return [...new EdgesGeometry(new ConvexGeometry(points)).attributes.position.array]
}

const ring = ([x, y, z]: Vec3, radius: number): number[] =>
  Array.from({ length: 64 }, (_, i) => (((i + 1) >> 1) * Math.PI) / 16).flatMap((angle) => [
    x + radius * Math.sin(angle),
    y + 0.1,
    z + radius * Math.cos(angle),
  ])

/** A post with a pointer the way it faces, a ring at its foot, and another at its enemy radius. */
function linesOfSpawn({ position: inWorld, yaw, enemyRadius }: SpawnPoint, origin: Vec3): number[] {
  const position = minus(inWorld, origin)
  const [x, y, z] = position
  const pointer = [x, y + 2, z, x - Math.sin(yaw), y + 2, z - Math.cos(yaw)]
  return [...position, x, y + 2, z, ...pointer, ...ring(position, 0.5), ...ring(position, enemyRadius)]
}

/** The lines are measured from `origin`. */
const KINDS: Record<
  OutlineKind,
  { colour: string; depthTest: boolean; lines(parts: Parts, origin: Vec3): Float32Array }
> = {
  triggers: {
    colour: '#ffd23c',
    depthTest: false,
    lines({ travel, store }, origin) {
      const { streamer } = travel.current
      const modeScene = streamer?.graph.manifest.game?.scenes.find(
        ({ name }) => modeSceneId(name) === store.getState().scene,
      )
      const areas = modeScene?.volumes.map(({ bounds }) => ({ box: bounds })) ?? []
      const zones = [...store.getState().zones.keys()].flatMap((id) => streamer?.graph.zones.get(id) ?? [])
      const volumes = zones.flatMap(({ triggers, exits = [] }) => [...triggers, ...exits.map(({ volume }) => volume)])
      return Float32Array.from([...volumes, ...areas].flatMap((each) => edgesOf(each, origin)))
    },
  },
  spawns: {
    colour: '#3cf0ff',
    depthTest: false,
    lines: ({ match }, origin) =>
      Float32Array.from(
        match
          .getState()
          .handle?.spawns()
          .flatMap((spawn) => linesOfSpawn(spawn, origin)) ?? [],
      ),
  },
  colliders: {
    colour: '#ff3cc8',
    depthTest: true,
    lines: ({ physics }) => physics?.colliderEdges() ?? new Float32Array(),
  },
}

/** Draws the triggers of loaded zones, the colliders of attached ones, or a mode's spawn points, until the returned cancel is called. */
export function showOutlines(parts: Parts, kind: OutlineKind): () => void {
  const { colour, depthTest, lines } = KINDS[kind]
  // The sky is drawn last of what is opaque, over all that left no depth. What is transparent comes after it.
  const material = new LineBasicMaterial({ color: colour, depthTest, transparent: true, fog: false, toneMapped: false })
  const object = new LineSegments(new BufferGeometry(), material)
  object.name = `seamwalk ${kind}`
  object.frustumCulled = false
  object.renderOrder = 1
  function redraw(): void {
    const { origin } = parts.store.getState()
    object.position.fromArray(origin)
    object.geometry.dispose()
    object.geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(lines(parts, origin), 3))
    parts.host.invalidate()
  }
  redraw()
  parts.host.scene.add(object)
  const matters = (state: string): boolean => state === (kind === 'colliders' ? 'attached' : 'unloaded')
  const cancels = [
    parts.events.on('state', ({ state, from }) => {
      if (matters(state) || matters(from)) redraw()
    }),
    parts.events.on('spawn', redraw),
    parts.store.subscribe((now, before) => {
      if (now.scene !== before.scene || now.origin !== before.origin) redraw()
    }),
  ]
  return () => {
    for (const cancel of cancels) cancel()
    object.removeFromParent().geometry.dispose()
    material.dispose()
    parts.host.invalidate()
  }
}
