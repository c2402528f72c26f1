import type { Object3D } from 'three'
import { characterShape, type Plugin, type PluginContext, type WorldApi } from '../../world/api/index.ts'
import { controls } from '../controls/controls.ts'
import { followCamera } from '../follow-camera/follow-camera.ts'
import { type HasLiveOptions, LiveOptions } from '../live-options.ts'
import { headset } from '../xr/headset.ts'
import { createDefaultAvatar } from './avatar.ts'
import { PlayerBody } from './player-body.ts'
import { type PlayerTuning, tuningOf } from './tuning.ts'

export interface PlayerOptions extends Partial<PlayerTuning> {
  /** Shown in place of the built-in avatar, with its origin at the feet, facing +Z. With no parent, it is added to the scene. */
  avatar?: Object3D
}

/** Puts the app's avatar, or else the built-in one, into the scene. */
function addAvatar(
  { world, host }: PluginContext,
  tuning: PlayerTuning,
  given?: Object3D,
): { object: Object3D; dispose(): void } {
  const { object, dispose } = given ? { object: given } : createDefaultAvatar(tuning)
  const needsParent = object.parent === null
  if (needsParent) host.scene.add(object)
  // It is hidden until the first step, which would otherwise wait for its programs.
  const stopWarming = world.warm(object)
  return {
    object,
    dispose() {
      stopWarming()
      dispose?.()
      if (needsParent) object.removeFromParent()
    },
  }
}

/** Returns what adds a plugin to a world, or removes it. */
function switchFor(world: WorldApi, plugin: Plugin): (isOn: boolean) => void {
  let remove: (() => void) | null = null
  return (isOn) => {
    if (isOn) {
      remove ??= world.addPlugin(plugin)
    } else {
      remove?.()
      remove = null
    }
  }
}

function startPlayer(context: PluginContext, tuning: LiveOptions<PlayerTuning>, given?: Object3D): Plugin {
  const { world, host, physics } = context
  if (!physics) throw new Error('The player needs physics. Give createWorld the result of createPhysics.')
  const character = physics.createCharacter(characterShape(tuning.current))
  const avatar = addAvatar(context, tuning.current, given)
  const body = new PlayerBody(context, character, avatar.object, tuning.current)
  const handle = context.setPlayer(body)
  const removeControls = world.addPlugin(controls(() => tuning.current))
  const camera = followCamera({ character, avatar: avatar.object, distance: () => body.tuning.cameraDistance })
  const setCameraFollowing = switchFor(world, camera)
  const setHeadset = switchFor(
    world,
    headset({
      get controls() {
        return tuning.current.controls
      },
    }),
  )

  return {
    update(seconds) {
      body.retune(tuning.current)
      setHeadset(body.tuning.headset)
      setCameraFollowing(body.tuning.camera && !world.input.head)
      body.update(seconds, handle.isHeld())
      host.invalidate()
    },
    lateUpdate: () => body.lateUpdate(),
    beforeRender: () => body.beforeRender(),
    dispose() {
      setHeadset(false)
      setCameraFollowing(false)
      removeControls()
      for (const part of [handle, body, avatar]) part.dispose()
    },
  }
}

/** A character that walks, runs and jumps, with a following camera, on keyboard and mouse, gamepad and touch. */
export function player(options: PlayerOptions = {}): Plugin & HasLiveOptions<Partial<PlayerTuning>> {
  const tuning = new LiveOptions(options, tuningOf)
  return { setup: (context) => startPlayer(context, tuning, options.avatar), setOptions: tuning.set }
}
