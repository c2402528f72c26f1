import { type AnimationAction, LoopOnce, type Object3D, PerspectiveCamera, Vector3 } from 'three'
import { BAKED_KEY, type BakedClip, type BakedNode } from '../../format/extras.ts'
import type { Vec3 } from '../../format/space.ts'
import { touches } from '../../rapier/sensors.ts'
import type { World } from '../../three/create-world.ts'
import type { ZoneContent } from '../../three/load/zone-loader.ts'
import { firstEntered } from '../../three/trigger-volumes.ts'

export interface Director {
  /** Ends the cutscene that is playing, with all that it moves where it would have ended. */
  skip(): void
  dispose(): void
}

interface Show {
  zone: string
  content: ZoneContent
  lens: Object3D
  actions: AnimationAction[]
  /** The field of view that the camera had before. */
  fov: number | undefined
}

const SEEN_PREFIX = 'seamwalk cutscene '
const scale = new Vector3()

/** Plays the cutscenes of attached zones when the lead walks into their volumes; each only once, unless `repeat`. */
export function directCutscenes(world: World, repeat: boolean): Director {
  const { engine, camera } = world.host
  let show: Show | null = null
  let last: Vec3 | null = null
  /** The volumes that the lead has been in since it last left them. */
  const inside = new Set<object>()

  function setFov(fov: number | undefined): void {
    const eye = camera()
    if (eye instanceof PerspectiveCamera && fov !== undefined) Object.assign(eye, { fov }).updateProjectionMatrix()
  }

  function actionsOf({ animations, mixer }: ZoneContent, name: string): AnimationAction[] {
    const clips = animations.filter(({ userData }) => (userData[BAKED_KEY] as BakedClip | undefined)?.cutscene === name)
    return clips.map((clip) => Object.assign(mixer.clipAction(clip), { clampWhenFinished: true }).setLoop(LoopOnce, 1))
  }

  function finish(actions: AnimationAction[]): void {
    for (const action of actions) action.reset().play().time = action.getClip().duration
  }

  function start(zone: string, name: string, content: ZoneContent): void {
    let lens: Object3D | undefined
    content.object.traverse((object) => {
      if ((object.userData[BAKED_KEY] as BakedNode | undefined)?.cutscene !== name) return
      // A node that is more than a camera is a group, with the camera below it.
      lens = object.getObjectByProperty('isCamera', true)
    })
    if (!lens) return
    const actions = actionsOf(content, name).map((action) => action.reset().play())
    show = { zone, content, lens, actions, fov: (camera() as PerspectiveCamera).fov }
    setFov((lens as PerspectiveCamera).fov)
    content.mixer.update(0)
    world.inputLocks.add(show)
    world.memory.set(zone, SEEN_PREFIX + name, true)
    world.store.setState({ cutscene: { zone, name } })
  }

  function skip(): void {
    if (!show) return
    finish(show.actions)
    setFov(show.fov)
    world.inputLocks.delete(show)
    show = null
    world.store.setState({ cutscene: null })
  }

  function watch(at: Vec3, zones: readonly string[]): void {
    for (const zone of zones) {
      const content = world.content.of(zone)
      for (const cutscene of (content && world.streamer?.graph.zones.get(zone)?.cutscenes) || []) {
        if (!repeat && world.memory.get(zone, SEEN_PREFIX + cutscene.name)) continue
        const isIn = touches(engine, cutscene.volume, at) || (last && firstEntered(engine, [cutscene], last, at))
        if (isIn && !inside.has(cutscene) && !show && content) start(zone, cutscene.name, content)
        if (isIn) inside.add(cutscene)
        else inside.delete(cutscene)
      }
    }
  }

  function direct(): void {
    const { ready, transition } = world.store.getState()
    const at = ready && !world.travelling && transition !== 'waiting' ? world.lead.position() : null
    if (show && (!at || world.content.of(show.zone) !== show.content || !show.actions.some((each) => each.isRunning())))
      skip()
    if (at) watch(at, world.observer?.zones ?? [])
    last = at
    if (!show) return
    show.lens.updateWorldMatrix(true, false)
    show.lens.matrixWorld.decompose(camera().position, camera().quaternion, scale)
    world.host.invalidate()
  }

  /** A gate that a cutscene opened is open when its zone comes back. */
  function restore(zone: string): void {
    const content = world.content.of(zone)
    for (const { name } of world.streamer?.graph.zones.get(zone)?.cutscenes ?? [])
      if (content && world.memory.get(zone, SEEN_PREFIX + name)) finish(actionsOf(content, name))
  }

  world.cameraControllers.add(direct)
  const cancels = [
    world.events.on('attach', ({ zone }) => restore(zone)),
    world.events.on('spawn', () => {
      last = null
    }),
  ]
  for (const zone of world.store.getState().zones.keys()) restore(zone)
  return {
    skip,
    dispose() {
      skip()
      world.cameraControllers.delete(direct)
      for (const cancel of cancels) cancel()
    },
  }
}
