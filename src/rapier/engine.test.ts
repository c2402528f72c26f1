import rapier from '@dimforge/rapier3d-compat'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { engineOf, removeCollider } from './engine.ts'

test('Rapier survives any order of making, enabling, disabling and removing colliders', async () => {
  await rapier.init()
  const verbs = fc.constantFrom('make', 'make', 'enable', 'enable', 'disable', 'remove', 'remove', 'step', 'step')
  const scripts = fc.array(fc.tuple(verbs, fc.nat(4)), { minLength: 150, maxLength: 200 })
  const property = fc.property(scripts, (script) => {
    const world = new rapier.World({ x: 0, y: -9.8, z: 0 })
    const engine = engineOf({ rapier, world })
    world.createCollider(
      rapier.ColliderDesc.capsule(0.35, 0.3),
      world.createRigidBody(rapier.RigidBodyDesc.kinematicPositionBased()),
    )
    const made = new Map()
    for (const [verb, i] of script) {
      const [collider, shape] = [made.get(i), rapier.ColliderDesc.cuboid(40, 1, 40).setTranslation(i * 80, 0, 0)]
      if (verb === 'step') world.step()
      else if (verb === 'make') made.set(i, collider ?? world.createCollider(shape.setEnabled(false)))
      else if (verb === 'remove' && made.delete(i)) removeCollider(engine, collider)
      else collider?.setEnabled(verb === 'enable')
    }
    expect(world.colliders.len()).toBe(made.size + 3)
    world.free()
  })
  fc.assert(property, { seed: 1, numRuns: 300, endOnFailure: true })
})
