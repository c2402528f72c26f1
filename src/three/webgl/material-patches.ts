// three has one `onBeforeCompile` for each material, and one key to tell its programs apart. These let many share them.
import { type Color, Material, type WebGLRenderer } from 'three'
import { addTint, type Shader } from './shaders.ts'

/** A change to a shader. Two with the same key must make the same change. */
export interface ShaderPatch {
  apply(this: Material, shader: Shader, renderer: WebGLRenderer): void
  key(): string
}

const DEFAULTS = Material.prototype

/**
 * A material that reads all its values from `material`, as they change, but has its own program and uniforms. So one
 * material of an app's can serve chunks that fade apart, and disposing of this one leaves the app's alone.
 */
export function deriveMaterial(material: Material): Material {
  const { id, uuid } = new Material()
  return Object.create(material, {
    // three skips a material's uniforms if it has the id of the one that was drawn last.
    id: { value: id },
    uuid: { value: uuid, writable: true },
    _listeners: { value: undefined, writable: true },
  })
}

/** Takes off a material whatever patch an app has put on it, so that the next one does not overwrite that. */
export function takePatch(material: Material): ShaderPatch | null {
  const { onBeforeCompile, customProgramCacheKey } = material
  const hasOwnKey = customProgramCacheKey !== DEFAULTS.customProgramCacheKey
  if (onBeforeCompile === DEFAULTS.onBeforeCompile && !hasOwnKey) return null
  material.onBeforeCompile = DEFAULTS.onBeforeCompile
  material.customProgramCacheKey = DEFAULTS.customProgramCacheKey
  return {
    apply: onBeforeCompile,
    key: () => `${onBeforeCompile}${hasOwnKey ? customProgramCacheKey.call(material) : ''}`,
  }
}

/**
 * Has three apply `patches` in order. An `onBeforeCompile` that the app sets later is applied after them, and not in
 * their place, whether or not it calls the one that it found.
 */
export function installPatches(material: Material, patches: readonly ShaderPatch[]): void {
  const patched = new WeakSet<Shader>()
  function applyOnce(shader: Shader, renderer: WebGLRenderer): void {
    if (patched.has(shader)) return
    patched.add(shader)
    for (const patch of patches) patch.apply.call(material, shader, renderer)
  }
  let onBeforeCompile = applyOnce
  /** The source of each `onBeforeCompile` that was set later. */
  let laterSource = ''
  const commonKey = (): string => patches.map((patch) => patch.key()).join() + laterSource
  let customProgramCacheKey = commonKey

  Object.defineProperties(material, {
    onBeforeCompile: {
      configurable: true,
      get: () => onBeforeCompile,
      set(later: ShaderPatch['apply']) {
        laterSource += later
        onBeforeCompile = (shader, renderer) => {
          applyOnce(shader, renderer)
          later.call(material, shader, renderer)
        }
      },
    },
    customProgramCacheKey: {
      configurable: true,
      get: () => customProgramCacheKey,
      set(laterKey: () => string) {
        customProgramCacheKey = () => commonKey() + laterKey.call(material)
      },
    },
  })
}

/** A material that draws as `material` does, and then mixes `tint` into each pixel. It keeps some of the shading. */
export function deriveTinted(material: Material, tint: { value: Color }): Material {
  function onBeforeCompile(shader: Shader, renderer: WebGLRenderer): void {
    material.onBeforeCompile(shader, renderer)
    addTint(shader, tint)
  }
  return Object.defineProperties(deriveMaterial(material), {
    onBeforeCompile: { value: onBeforeCompile },
    customProgramCacheKey: { value: () => `${material.customProgramCacheKey()} seamwalk tint` },
  })
}
