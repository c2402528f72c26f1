import type { Plugin } from 'seamwalk/three'
import { MathUtils } from 'three'

/** Circles the player from above. They walk relative to it. */
export const orbitCamera: Plugin = {
  setup({ world }) {
    let [yaw, pitch, radius] = [0, -0.7, 14]
    const giveBack = world.takeCamera((camera) => {
      const centre = world.position()
      if (!centre) return
      yaw += world.input.turn
      pitch = MathUtils.clamp(pitch + world.input.tilt, -1.5, -0.4)
      radius = MathUtils.clamp(radius + world.input.zoom, 8, 30)
      camera.position.fromArray(centre)
      camera.rotation.set(pitch, yaw, 0, 'YXZ')
      camera.translateZ(radius)
      return { centre, radius }
    })
    return { dispose: giveBack }
  },
}
