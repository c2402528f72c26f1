import { type AnimationAction, type Camera, LoopOnce, type Object3D, PerspectiveCamera, Vector3 } from 'three'
import {
  CAMERA_PRIORITY,
  type LoadedZone,
  type PluginContext,
  type Vec3,
  type ZoneId,
  type ZoneInfo,
} from '../../world/api/index.ts'

interface Playback {
  zone: LoadedZone
  actions: AnimationAction[]
  /** These give the camera and the controls back. */
  cancels: (() => void)[]
}

/** In a zone's saved state, this and a cutscene's name are the key that says that it has been seen. */
const SEEN_PREFIX = 'seamwalk cutscene '

function actionsOf(zone: LoadedZone, name: string): AnimationAction[] {
  return zone.cutscene(name).clips.map((clip) => {
    const action = zone.mixer.clipAction(clip).setLoop(LoopOnce, 1)
    action.clampWhenFinished = true
    return action
  })
}

function jumpToEnd(actions: AnimationAction[]): void {
  for (const action of actions) {
    action.reset().play()
    action.time = action.getClip().duration
  }
}

function setFov(camera: Camera, fov: number | undefined): void {
  if (!(camera instanceof PerspectiveCamera) || fov === undefined) return
  camera.fov = fov
  camera.updateProjectionMatrix()
}

/** Has the app's camera follow `filmCamera`, until the returned function is called. */
function filmWith({ world, host }: PluginContext, filmCamera: Object3D): () => void {
  const { fov } = host.camera() as PerspectiveCamera
  const unusedScale = new Vector3()
  setFov(host.camera(), (filmCamera as PerspectiveCamera).fov)
  const giveBack = world.takeCamera((camera) => {
    filmCamera.updateWorldMatrix(true, false)
    filmCamera.matrixWorld.decompose(camera.position, camera.quaternion, unusedScale)
    host.invalidate()
  }, CAMERA_PRIORITY.cutscene)
  return () => {
    giveBack()
    setFov(host.camera(), fov)
  }
}

/** Plays the cutscenes of attached zones when the primary observer is in their volumes; each only once, unless it `repeats`. */
export class CutscenePlayer {
  readonly #context: PluginContext
  readonly #repeats: () => boolean
  readonly #attached = new Map<string, LoadedZone>()
  /** Zones that have attached, and whose seen cutscenes are still to be put at their ends. */
  readonly #toRestore = new Set<LoadedZone>()
  /** The cutscenes whose volumes the observer has not left since it entered them. */
  readonly #entered = new Set<ZoneInfo['cutscenes'][number]>()
  readonly #stopListening: () => void
  #playback: Playback | null = null
  #lastPosition: Vec3 | null = null

  constructor(context: PluginContext, repeats: () => boolean) {
    this.#context = context
    this.#repeats = repeats
    this.#stopListening = context.world.on('spawn', () => {
      this.#lastPosition = null
    })
  }

  /** Ends the cutscene that is playing, with all that it moves where it would have ended. */
  readonly skip = (): void => {
    if (!this.#playback) return
    jumpToEnd(this.#playback.actions)
    for (const cancel of this.#playback.cancels) cancel()
    this.#playback = null
    this.#context.setStatus({ cutscene: null })
  }

  attach(zone: LoadedZone): void {
    this.#attached.set(zone.id, zone)
    this.#toRestore.add(zone)
  }

  detach(zone: LoadedZone): void {
    this.#attached.delete(zone.id)
    this.#toRestore.delete(zone)
    if (this.#playback?.zone === zone) this.skip()
  }

  update(): void {
    const { store, zones } = this.#context.world
    const { ready, transition } = store.getState()
    const place = ready && (transition === null || transition === 'revealing') ? zones.here() : null
    if (!place || !this.#playback?.actions.some((action) => action.isRunning())) this.skip()
    if (place) for (const zone of place.zones) this.#watchVolumes(zone, place.position)
    this.#lastPosition = place?.position ?? null
  }

  /** A gate that a cutscene opened is open when its zone comes back. */
  restoreSeen(): void {
    const { zones } = this.#context.world
    for (const zone of this.#toRestore) {
      // The next world's zones attach while the open world, and so the saved state, is still the last.
      if (zones.contentOf(zone.id) !== zone) continue
      this.#toRestore.delete(zone)
      const seen = zones.get(zone.id)?.cutscenes.filter(({ name }) => this.#wasSeen(zone.id, name)) ?? []
      for (const { name } of seen) jumpToEnd(actionsOf(zone, name))
      zone.mixer.update(0)
    }
  }

  dispose(): void {
    this.skip()
    this.#stopListening()
  }

  #wasSeen(zone: string, name: string): boolean {
    return Boolean(this.#context.world.state.get(zone as ZoneId, SEEN_PREFIX + name))
  }

  #play(zone: LoadedZone, name: string): void {
    const { world, setStatus } = this.#context
    const { camera } = zone.cutscene(name)
    if (!camera) return
    const actions = actionsOf(zone, name).map((action) => action.reset().play())
    zone.mixer.update(0)
    this.#playback = { zone, actions, cancels: [filmWith(this.#context, camera), world.lockInput()] }
    world.state.set(zone.id as ZoneId, SEEN_PREFIX + name, true)
    setStatus({ cutscene: { zone: zone.id, name } })
  }

  #watchVolumes({ id, cutscenes }: ZoneInfo, position: Vec3): void {
    const zone = this.#attached.get(id)
    if (!zone) return
    for (const cutscene of cutscenes) {
      const { name, volume } = cutscene
      if (!this.#repeats() && this.#wasSeen(id, name)) continue
      const hasCrossed = this.#lastPosition !== null && volume.enteredAfter(this.#lastPosition, position) !== null
      const isIn = hasCrossed || volume.touches(position)
      if (isIn && !this.#entered.has(cutscene) && !this.#playback) this.#play(zone, name)
      if (isIn) this.#entered.add(cutscene)
      else this.#entered.delete(cutscene)
    }
  }
}
