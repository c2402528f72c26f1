import type { Navigation } from 'seamwalk/navigation'
import type { Plugin } from 'seamwalk/three'
import { BufferGeometry, type Camera, Line, LineBasicMaterial, Raycaster, Vector2, Vector3 } from 'three'

/** Walks the player to what is clicked, and draws what is left of the route. */
export const clickToWalk = (nav: Navigation, camera: Camera): Plugin => ({
  setup({ world, host }) {
    const material = new LineBasicMaterial({ color: 'blue', depthTest: false, transparent: true })
    const line = new Line(new BufferGeometry(), material)
    line.name = 'Route'
    host.scene.add(line)
    const listeners = new AbortController()
    const canvas = host.renderer.domElement
    let pressedAt = new Vector2()

    function onPress({ offsetX, offsetY }: MouseEvent): void {
      pressedAt = new Vector2(offsetX, offsetY)
    }
    function onClick({ offsetX: x, offsetY: y }: MouseEvent): void {
      // A drag turns the view, and ends in a click too.
      if (pressedAt.distanceTo({ x, y }) > 4) return
      const raycaster = new Raycaster()
      raycaster.setFromCamera(new Vector2((2 * x) / canvas.clientWidth - 1, 1 - (2 * y) / canvas.clientHeight), camera)
      const hit = raycaster.intersectObject(host.scene).find((each) => world.objectAt(each))
      if (hit) nav.goTo(hit.point.toArray(), { nearest: true }).catch(console.error)
    }
    canvas.addEventListener('pointerdown', onPress, listeners)
    canvas.addEventListener('click', onClick, listeners)

    return {
      lateUpdate() {
        const { player } = nav.routes()
        line.visible = player.length > 0
        if (!line.visible) return
        line.geometry.dispose()
        line.geometry = new BufferGeometry().setFromPoints(player.map((point) => new Vector3(...point)))
      },
      dispose() {
        listeners.abort()
        line.removeFromParent().geometry.dispose()
      },
    }
  },
})
