import { BufferAttribute, BufferGeometry, EdgesGeometry, LineBasicMaterial, LineSegments, Vector3 } from 'three'
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js'
import type { Plugin, PluginContext, RunningGame, TriggerVolume, Vec3, WorldApi } from '../../world/api/index.ts'

export type OutlineKind = 'triggers' | 'colliders' | 'spawns'

/** One set of lines in the scene. */
interface Layer {
  name: string
  colour: string
  depthTest: boolean
  /** Pairs of packed xyz triples, measured from `origin`. */
  lines(context: PluginContext, origin: Vec3): Float32Array
  /** The lines are read again when one of these changes. Without it, they are read in each frame. */
  inputs?(context: PluginContext): unknown[]
}

function edgesOf(volume: TriggerVolume, origin: Vec3): number[] {
  const points = volume.corners().map((corner) => corner.sub(new Vector3(...origin)))
  return [...new EdgesGeometry(new ConvexGeometry(points)).attributes.position.array]
}

/** Those of the loaded zones, with their exits, and those of the mode that is on. */
function volumesOf(world: WorldApi): TriggerVolume[] {
  const zones = [...world.store.getState().zones.keys()].flatMap((id) => world.zones.get(id) ?? [])
  const ofZones = zones.flatMap(({ triggers, exits }) => [...triggers, ...exits.map(({ volume }) => volume)])
  return [...ofZones, ...(world.game()?.triggers() ?? [])]
}

const ring = ([x, y, z]: Vec3, radius: number): number[] =>
  Array.from({ length: 64 }, (_, i) => (((i + 1) >> 1) * Math.PI) / 16).flatMap((angle) => [
    x + radius * Math.sin(angle),
    y + 0.1,
    z + radius * Math.cos(angle),
  ])

/** A post with a pointer the way it faces, a ring at its foot, and another at its enemy radius. */
function linesOfSpawn(spawn: ReturnType<RunningGame['spawns']>[number], origin: Vec3): number[] {
  const { yaw, enemyRadius } = spawn
  const position = spawn.position.map((value, axis) => value - origin[axis]) as Vec3
  const [x, y, z] = position
  const pointer = [x, y + 2, z, x - Math.sin(yaw), y + 2, z - Math.cos(yaw)]
  return [...position, x, y + 2, z, ...pointer, ...ring(position, 0.5), ...ring(position, enemyRadius)]
}

const COLLIDERS = { colour: '#ff3cc8', depthTest: true }

const LAYERS: Record<OutlineKind, Layer[]> = {
  triggers: [
    {
      name: 'triggers',
      colour: '#ffd23c',
      depthTest: false,
      inputs: ({ world }) => volumesOf(world),
      lines: ({ world }, origin) => Float32Array.from(volumesOf(world).flatMap((each) => edgesOf(each, origin))),
    },
  ],
  spawns: [
    {
      name: 'spawns',
      colour: '#3cf0ff',
      depthTest: false,
      lines: ({ world }, origin) =>
        Float32Array.from((world.game()?.spawns() ?? []).flatMap((spawn) => linesOfSpawn(spawn, origin))),
    },
  ],
  colliders: [
    {
      ...COLLIDERS,
      name: 'static colliders',
      inputs: ({ diagnostics }) => [diagnostics.colliderVersion()],
      lines: ({ diagnostics }) => diagnostics.colliderEdges('static'),
    },
    { ...COLLIDERS, name: 'movable colliders', lines: ({ diagnostics }) => diagnostics.colliderEdges('movable') },
  ],
}

function haveSameItems(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
  if (a.length !== b.length) return false
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false
  return true
}

function drawLayer(context: PluginContext, { name, colour, depthTest, lines, inputs }: Layer): Plugin {
  const { world, host } = context
  // The sky is drawn last of what is opaque, over all that left no depth. What is transparent comes after it.
  const material = new LineBasicMaterial({ color: colour, depthTest, transparent: true, fog: false, toneMapped: false })
  const object = new LineSegments(new BufferGeometry(), material)
  Object.assign(object, { name: `seamwalk ${name}`, visible: false, frustumCulled: false, renderOrder: 1 })
  let drawn: Float32Array = new Float32Array()
  let lastInputs: unknown[] = []

  function lateUpdate(): void {
    const { origin } = world.store.getState()
    if (inputs) {
      const now = [origin, ...inputs(context)]
      if (haveSameItems(now, lastInputs)) return
      lastInputs = now
    }
    object.position.fromArray(origin)
    const positions = lines(context, origin)
    // Or an app that draws on demand would never come to rest.
    if (haveSameItems(positions, drawn)) return
    drawn = positions
    object.visible = positions.length > 0
    object.geometry.dispose()
    object.geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3))
    host.invalidate()
  }

  host.scene.add(object)
  host.invalidate()
  return {
    lateUpdate,
    dispose() {
      object.removeFromParent().geometry.dispose()
      material.dispose()
      host.invalidate()
    },
  }
}

/** Draws the triggers of loaded zones, the colliders of attached ones, or a mode's spawn points. */
export const outlines = (kind: OutlineKind): Plugin => ({
  setup(context) {
    const removals = LAYERS[kind].map((layer) => context.world.addPlugin(drawLayer(context, layer)))
    return {
      dispose() {
        for (const remove of removals) remove()
      },
    }
  },
})
