import type { Mesh, Object3D } from 'three'
import type { WorldParts } from '../parts.ts'

/** Warms an app's object as a zone is warmed. Until the first step it may still be loading, so it is looked at again. */
export function warmObject(
  parts: Pick<WorldParts, 'backend' | 'plugins' | 'store' | 'travel'>,
  object: Object3D,
): () => void {
  const { backend, plugins, store, travel } = parts
  const lifetime = new AbortController()
  const warmed = new WeakSet<Mesh>()
  const stopForgetting = backend.forgetLostContexts(object)
  let isDone = false

  function update(): void {
    // Programs depend on the world's lights, which are in the scene once it has opened.
    if (isDone || !travel.active.graph) return
    isDone = store.getState().ready
    const meshes = (object.getObjectsByProperty('isMesh', true) as Mesh[]).filter((mesh) => !warmed.has(mesh))
    for (const mesh of meshes) warmed.add(mesh)
    if (meshes.length > 0) travel.active.warm(meshes, lifetime.signal)
  }

  function dispose(): void {
    lifetime.abort()
    stopForgetting()
  }

  return plugins.add({ update, dispose, isSettled: () => isDone })
}
