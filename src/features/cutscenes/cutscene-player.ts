import { type AnimationAction, type Camera, LoopOnce, type Object3D, PerspectiveCamera, Vector3 } from 'three'
import { BAKED_KEY, type BakedClip, type BakedNode } from '../../format/extras.ts'
import type { Cutscene, ZoneEntry } from '../../format/manifest.ts'
import type { Vec3 } from '../../format/space.ts'
import { type FeatureContext, primaryPlaceOf } from '../../world/feature.ts'
import type { LoadedZone, Plugin } from '../../world/api/hooks.ts'
import { firstEntered, touches } from '../../world/observers/trigger-volumes.ts'

export interface CutscenePlayer extends Plugin {
  /** Ends the cutscene that is playing, with all that it moves where it would have ended. */
  skip(): void
}

type Parts = Pick<
  FeatureContext,
  'host' | 'store' | 'events' | 'values' | 'travel' | 'observers' | 'cameraControllers' | 'inputLocks'
>

interface Playback {
  zone: LoadedZone
  actions: AnimationAction[]
  /** Gives the camera and the controls back. */
  release(): void
}

/** In a zone's saved state, this and a cutscene's name are the key that says that it has been seen. */
const SEEN_PREFIX = 'seamwalk cutscene '

function actionsOf({ animations, mixer }: LoadedZone, name: string): AnimationAction[] {
  const clips = animations.filter(({ userData }) => (userData[BAKED_KEY] as BakedClip | undefined)?.cutscene === name)
  return clips.map((clip) => {
    const action = mixer.clipAction(clip).setLoop(LoopOnce, 1)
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

function cameraOf(zone: LoadedZone, name: string): Object3D | undefined {
  let camera: Object3D | undefined
  zone.object.traverse((object) => {
    if ((object.userData[BAKED_KEY] as BakedNode | undefined)?.cutscene !== name) return
    // A node that is more than a camera is a group, with the camera below it.
    camera = object.getObjectByProperty('isCamera', true)
  })
  return camera
}

function setFov(camera: Camera, fov: number | undefined): void {
  if (!(camera instanceof PerspectiveCamera) || fov === undefined) return
  camera.fov = fov
  camera.updateProjectionMatrix()
}

/** Has the app's camera follow `filmCamera`, until the returned function is called. */
function takeCamera({ host, cameraControllers }: Parts, filmCamera: Object3D): () => void {
  const { fov } = host.camera() as PerspectiveCamera
  const unusedScale = new Vector3()
  setFov(host.camera(), (filmCamera as PerspectiveCamera).fov)
  const removeController = cameraControllers.set('cutscene', (camera) => {
    filmCamera.updateWorldMatrix(true, false)
    filmCamera.matrixWorld.decompose(camera.position, camera.quaternion, unusedScale)
    host.invalidate()
  })
  return () => {
    removeController()
    setFov(host.camera(), fov)
  }
}

/** Plays the cutscenes of attached zones when the primary observer is in their volumes; each only once, unless `repeat`. */
export function createCutscenePlayer(parts: Parts, repeat: boolean): CutscenePlayer {
  const { store, events, values, travel, inputLocks } = parts
  const attached = new Map<string, LoadedZone>()
  /** Zones that have attached, and whose seen cutscenes are still to be put at their ends. */
  const toRestore = new Set<LoadedZone>()
  /** The cutscenes whose volumes the observer has not left since it entered them. */
  const entered = new Set<Cutscene>()
  let playback: Playback | null = null
  let lastPosition: Vec3 | null = null

  const wasSeen = (zone: string, name: string): boolean => Boolean(values.get(zone, SEEN_PREFIX + name))

  function play(zone: LoadedZone, name: string): void {
    const filmCamera = cameraOf(zone, name)
    if (!filmCamera) return
    const actions = actionsOf(zone, name).map((action) => action.reset().play())
    zone.mixer.update(0)
    const releaseCamera = takeCamera(parts, filmCamera)
    const unlockInput = inputLocks.add()
    playback = {
      zone,
      actions,
      release() {
        releaseCamera()
        unlockInput()
      },
    }
    values.set(zone.id, SEEN_PREFIX + name, true)
    store.setState({ cutscene: { zone: zone.id, name } })
  }

  function skip(): void {
    if (!playback) return
    jumpToEnd(playback.actions)
    playback.release()
    playback = null
    store.setState({ cutscene: null })
  }

  function watchVolumes({ id, cutscenes = [] }: ZoneEntry, position: Vec3): void {
    const zone = attached.get(id)
    if (!zone) return
    for (const cutscene of cutscenes) {
      if (!repeat && wasSeen(id, cutscene.name)) continue
      const hasCrossed = lastPosition && firstEntered([cutscene], lastPosition, position)
      const isIn = hasCrossed || touches(cutscene.volume, position)
      if (isIn && !entered.has(cutscene) && !playback) play(zone, cutscene.name)
      if (isIn) entered.add(cutscene)
      else entered.delete(cutscene)
    }
  }

  /** A gate that a cutscene opened is open when its zone comes back. It waits for the zone's world to be the current one. */
  function restoreSeen(): void {
    if (travel.active !== travel.current) return
    for (const zone of toRestore) {
      const { cutscenes = [] } = travel.current.streamer?.graph.zones.get(zone.id) ?? {}
      for (const { name } of cutscenes) if (wasSeen(zone.id, name)) jumpToEnd(actionsOf(zone, name))
      zone.mixer.update(0)
    }
    toRestore.clear()
  }

  const stopListening = events.on('spawn', () => {
    lastPosition = null
  })

  return {
    skip,
    attach(zone) {
      attached.set(zone.id, zone)
      toRestore.add(zone)
    },
    detach(zone) {
      attached.delete(zone.id)
      toRestore.delete(zone)
      if (playback?.zone === zone) skip()
    },
    update() {
      const isUncovered = travel.transition === null || travel.transition === 'revealing'
      const place = store.getState().ready && isUncovered ? primaryPlaceOf(parts) : null
      if (!place || !playback?.actions.some((action) => action.isRunning())) skip()
      if (place) for (const zone of place.zones) watchVolumes(zone, place.position)
      lastPosition = place?.position ?? null
    },
    lateUpdate: restoreSeen,
    dispose() {
      skip()
      stopListening()
    },
  }
}
