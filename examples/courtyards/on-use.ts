import type { Vec3, WorldApi } from 'seamwalk/three'

/** When E is pressed, calls `use` with the first of `all()` that is within 3 m of the player. Returns the cancel. */
export function onUse<Item extends { position: Vec3 }>(world: WorldApi, all: () => Item[], use: (item: Item) => void) {
  function onKey({ code, repeat }: KeyboardEvent): void {
    const feet = world.position()
    if (code !== 'KeyE' || repeat || !feet) return
    const near = all().find(({ position }) => Math.hypot(...position.map((value, axis) => value - feet[axis])) < 3)
    if (near) use(near)
  }
  addEventListener('keydown', onKey)
  return () => removeEventListener('keydown', onKey)
}
