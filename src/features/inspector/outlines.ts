import {
  BufferAttribute,
  BufferGeometry,
  EdgesGeometry,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  Vector3,
} from 'three'
import { ConvexGeometry } from 'three/addons/geometries/ConvexGeometry.js'
import type { Plugin, PluginContext, RunningGame, TriggerVolume, Vec3, WorldApi } from '../../world/api/index.ts'

export type OutlineKind = 'triggers' | 'colliders' | 'spawns'

/** One set of lines or of faces in the scene. */
export interface Layer {
  name: string
  colour: string
  depthTest: boolean
  /** Its points are the corners of see-through triangles, and not the ends of lines. */
  isFilled?: boolean
  /** Packed xyz triples, measured from `origin`. */
  points(context: PluginContext, origin: Vec3): Float32Array
  /** The points are read again when one of these changes. Without it, they are read in each frame. */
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

const FILL_OPACITY = 0.3
const COLLIDERS = { colour: '#ff3cc8', depthTest: true }

const LAYERS: Record<OutlineKind, Layer[]> = {
  triggers: [
    {
      name: 'triggers',
      colour: '#ffd23c',
      depthTest: false,
      inputs: ({ world }) => volumesOf(world),
      points: ({ world }, origin) => Float32Array.from(volumesOf(world).flatMap((each) => edgesOf(each, origin))),
    },
  ],
  spawns: [
    {
      name: 'spawns',
      colour: '#3cf0ff',
      depthTest: false,
      points: ({ world }, origin) =>
        Float32Array.from((world.game()?.spawns() ?? []).flatMap((spawn) => linesOfSpawn(spawn, origin))),
    },
  ],
  colliders: [
    {
      ...COLLIDERS,
      name: 'static colliders',
      inputs: ({ diagnostics }) => [diagnostics.colliderVersion()],
      points: ({ diagnostics }) => diagnostics.colliderEdges('static'),
    },
    { ...COLLIDERS, name: 'movable colliders', points: ({ diagnostics }) => diagnostics.colliderEdges('movable') },
  ],
}

function haveSameItems(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
  if (a.length !== b.length) return false
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false
  return true
}

function drawLayer(context: PluginContext, { name, colour, depthTest, isFilled, points, inputs }: Layer): Plugin {
  const { world, host } = context
  // The sky is drawn last of what is opaque, over all that left no depth. What is transparent comes after it.
  const look = { color: colour, depthTest, transparent: true, fog: false, toneMapped: false }
  const object = isFilled
    ? new Mesh(new BufferGeometry(), new MeshBasicMaterial({ ...look, opacity: FILL_OPACITY, depthWrite: false }))
    : new LineSegments(new BufferGeometry(), new LineBasicMaterial(look))
  // A click is meant for what lies under it.
  object.raycast = () => {}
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
    const positions = points(context, origin)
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
      object.material.dispose()
      host.invalidate()
    },
  }
}

export const drawLayers = (layers: readonly Layer[]): Plugin => ({
  setup(context) {
    const removals = layers.map((layer) => context.world.addPlugin(drawLayer(context, layer)))
    return {
      dispose() {
        for (const remove of removals) remove()
      },
    }
  },
})

/** Draws the triggers of loaded zones, the colliders of attached ones, or a mode's spawn points. */
export const outlines = (kind: OutlineKind): Plugin => drawLayers(LAYERS[kind])
