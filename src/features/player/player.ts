import type { Object3D } from 'three'
import { characterShape, type Plugin, type PluginContext } from '../../world/api/index.ts'
import { controls } from '../controls/controls.ts'
import { followCamera } from '../follow-camera/follow-camera.ts'
import { createDefaultAvatar } from './avatar.ts'
import { PlayerBody } from './player-body.ts'
import { type PlayerTuning, tuningOf } from './tuning.ts'

/** The tuning is read from this object in each frame, so it can be changed at any time. */
export interface PlayerOptions extends Partial<PlayerTuning> {
  /** Shown in place of the built-in avatar, with its origin at the feet, facing +Z. With no parent, it is added to the scene. */
  avatar?: Object3D
}

/** Puts the app's avatar, or else the built-in one, into the scene. */
function addAvatar({ world, host }: PluginContext, options: PlayerOptions): { object: Object3D; dispose(): void } {
  const { object, dispose } = options.avatar ? { object: options.avatar } : createDefaultAvatar(characterShape(options))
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

function startPlayer(context: PluginContext, options: PlayerOptions): Plugin {
  const { world, host, physics } = context
  if (!physics) throw new Error('The player needs physics. Give createWorld the result of createPhysics.')
  const character = physics.createCharacter(characterShape(options))
  const avatar = addAvatar(context, options)
  const body = new PlayerBody(context, character, avatar.object, tuningOf(options))
  const handle = context.setPlayer(body)
  const removeControls = world.addPlugin(controls(() => body.tuning))
  const camera = followCamera({ character, avatar: avatar.object, distance: () => body.tuning.cameraDistance })
  let removeCamera: (() => void) | null = null

  function setCameraFollowing(isFollowing: boolean): void {
    if (isFollowing) {
      removeCamera ??= world.addPlugin(camera)
    } else {
      removeCamera?.()
      removeCamera = null
    }
  }

  return {
    update(seconds) {
      body.retune(tuningOf(options))
      setCameraFollowing(body.tuning.camera)
      body.update(seconds, handle.isHeld())
      host.invalidate()
    },
    lateUpdate: () => body.lateUpdate(),
    beforeRender: () => body.beforeRender(),
    dispose() {
      setCameraFollowing(false)
      removeControls()
      for (const part of [handle, body, avatar]) part.dispose()
    },
  }
}

/** A character that walks, runs and jumps, with a following camera, on keyboard and mouse, gamepad and touch. */
export const player = (options: PlayerOptions = {}): Plugin => ({ setup: (context) => startPlayer(context, options) })
