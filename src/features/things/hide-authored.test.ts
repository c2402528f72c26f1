import { PlaneGeometry, SphereGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { hideAuthored } from './hide-authored.ts'

test.each(['Ball', 'Ball-keep', 'Ball-convcol'])(
  'the authored %s leaves no collider, and all around it stays solid',
  async (name) => {
    const model = createModel()
    // So fine that whole triangles of it lie within the ball's bounds.
    model.add('Lawn', model.mesh(new PlaneGeometry(6, 6, 24, 24).rotateX(-Math.PI / 2)))
    model.add(name, model.mesh(new SphereGeometry(0.5)), { at: [1, 0.5, 1] })
    model.box('Crate', [1, 1, 1], [2.05, 0.5, 1])
    const page = await openWorld(await bake({ 'a.glb': model }), { with: 'physics' })
    await page.settled()
    const heights = () => [1, 1.6].map((x) => page.world.groundAt([x, 5, 1]).height)
    expect(heights()).toEqual([expect.closeTo(1, 1), expect.closeTo(1)])
    hideAuthored(page.context, { name: 'Ball' })
    await page.wait(0.1)
    expect([heights(), page.world.groundAt([1, 5, 1]).isReady]).toEqual([[expect.closeTo(0), expect.closeTo(1)], true])
  },
)
