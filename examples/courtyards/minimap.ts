import type { Plugin, ZoneInfo } from 'seamwalk/three'

/** Draws all zones around the player, a pixel to the metre. Those that are attached are bright. */
export const minimap: Plugin = {
  setup({ world }) {
    const canvas = document.querySelector('#minimap') as HTMLCanvasElement
    const pen = canvas.getContext('2d') as CanvasRenderingContext2D
    let zones: ZoneInfo[] = []
    return {
      async worldOpened() {
        zones = await world.zones.findAll()
      },
      lateUpdate() {
        const [x, , z] = world.position() ?? [0, 0, 0]
        pen.resetTransform()
        pen.clearRect(0, 0, canvas.width, canvas.height)
        pen.translate(canvas.width / 2 - x, canvas.height / 2 - z)
        for (const { id, bounds } of zones) {
          const { min, max } = bounds
          pen.fillStyle = world.zones.stateOf(id) === 'attached' ? '#9c6' : '#666'
          pen.fillRect(min.x + 1, min.z + 1, max.x - min.x - 2, max.z - min.z - 2)
        }
        pen.fillStyle = '#fff'
        pen.fillRect(x - 2, z - 2, 4, 4)
      },
    }
  },
}
