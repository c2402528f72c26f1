import type { Plugin } from 'seamwalk/three'

/** The corners of the near plane are 0.31 m from the camera, in a wide window. */
const LOWEST = 0.35
/** Under the seabed there is no sea. The inn's room is down there. */
const SEABED = -10

/** Keeps the camera out of the sea, which has a surface and no inside. It is not solid, so the camera's orbit dips in. */
export function aboveWater(): Plugin {
  return {
    setup: ({ host }) => ({
      lateUpdate() {
        const { position } = host.camera()
        if (position.y > SEABED) position.y = Math.max(position.y, LOWEST)
      },
    }),
  }
}
