import { BufferAttribute, BufferGeometry, EdgesGeometry, LineBasicMaterial, LineSegments, Vector3 } from 'three'
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js'
import type { Trigger } from '../core/format.ts'
import { cornersOf } from '../core/space.ts'
import type { Collider } from '../physics/engine.ts'
import type { World } from '../runtime/world.ts'

export type OutlineKind = 'triggers' | 'colliders'

function edgesOf(trigger: Trigger): number[] {
  const numbers = 'box' in trigger ? cornersOf(trigger.box) : trigger.hull
  const points = Array.from({ length: numbers.length / 3 }, (_, i) => new Vector3().fromArray(numbers, i * 3))
  return [...new EdgesGeometry(new ConvexGeometry(points)).attributes.position.array]
}

const KINDS: Record<OutlineKind, { colour: string; depthTest: boolean; lines(world: World): Float32Array }> = {
  triggers: {
    colour: '#ffd23c',
    depthTest: false,
    lines({ streamer, store }) {
      const zones = [...store.getState().zones.keys()].flatMap((id) => streamer?.graph.zones.get(id) ?? [])
      const volumes = zones.flatMap(({ triggers, exits = [] }) => [...triggers, ...exits.map(({ volume }) => volume)])
      return Float32Array.from(volumes.flatMap(edgesOf))
    },
  },
  colliders: {
    colour: '#ff3cc8',
    depthTest: true,
    // What Rapier itself holds, and not what the bake meant it to.
    lines: ({ host }) =>
      host.engine.world.debugRender(undefined, (each: Collider) => each.isEnabled() && !each.parent()).vertices,
  },
}

/** Draws the triggers of loaded zones, or the colliders of attached ones, until the returned cancel is called. */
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
  const cancel = world.events.on('state', ({ state, from }) => (matters(state) || matters(from)) && redraw())
  return () => {
    cancel()
    object.removeFromParent().geometry.dispose()
    material.dispose()
    world.host.invalidate()
  }
}
