// three has one `onBeforeCompile` for each material, and one key to tell its programs apart. These let many share them.
import { Material, type WebGLRenderer } from 'three'
import type { Shader } from './shaders.ts'

type Apply = (this: Material, shader: Shader, renderer: WebGLRenderer) => void

/** A change to a shader. Two with the same key must make the same change. */
export interface ShaderPatch {
  apply: Apply
  key(): string
}

const DEFAULTS = Material.prototype
const PATCHES = Symbol('patches')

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

/** A material's patches, with what the app has set on it since. */
class PatchList {
  onBeforeCompile: Apply
  customProgramCacheKey = (): string => this.#commonKey()
  readonly #material: Material
  readonly #patches: readonly ShaderPatch[]
  readonly #finish: (shader: Shader) => void
  /** The shader that is being patched. */
  #shader: Shader | null = null
  /** The source of each `onBeforeCompile` that was set later. */
  #laterSource = ''

  constructor(material: Material, patches: readonly ShaderPatch[], finish: (shader: Shader) => void) {
    this.#material = material
    this.#patches = patches
    this.#finish = finish
    this.onBeforeCompile = this.#around(DEFAULTS.onBeforeCompile)
  }

  setLater(later: Apply): void {
    this.#laterSource += later
    this.onBeforeCompile = this.#around(later)
  }

  setLaterKey(laterKey: () => string): void {
    this.customProgramCacheKey = () => this.#commonKey() + laterKey.call(this.#material)
  }

  #commonKey(): string {
    return this.#patches.map((patch) => patch.key()).join() + this.#laterSource
  }

  /** `later` may call the `onBeforeCompile` that it found, which must then not apply the patches again. */
  #around(later: Apply): Apply {
    return (shader, renderer) => {
      if (shader === this.#shader) return later.call(this.#material, shader, renderer)
      this.#shader = shader
      for (const patch of this.#patches) patch.apply.call(this.#material, shader, renderer)
      later.call(this.#material, shader, renderer)
      this.#finish(shader)
      this.#shader = null
    }
  }
}

type Patched = Material & { [PATCHES]: PatchList }

/** The same functions for all materials, so that they keep one shape, and three's code for them stays fast. */
const ACCESSORS: PropertyDescriptorMap & ThisType<Patched> = {
  onBeforeCompile: {
    configurable: true,
    get(this: Patched) {
      return this[PATCHES].onBeforeCompile
    },
    set(this: Patched, later: Apply) {
      this[PATCHES].setLater(later)
    },
  },
  customProgramCacheKey: {
    configurable: true,
    get(this: Patched) {
      return this[PATCHES].customProgramCacheKey
    },
    set(this: Patched, laterKey: () => string) {
      this[PATCHES].setLaterKey(laterKey)
    },
  },
}

/**
 * Has three apply `patches` in order, and then `finish`. An `onBeforeCompile` that the app sets later comes between them,
 * and not in their place, whether or not it calls the one that it found.
 */
export function installPatches(
  material: Material,
  patches: readonly ShaderPatch[],
  finish: (shader: Shader) => void,
): void {
  Object.defineProperty(material, PATCHES, { configurable: true, value: new PatchList(material, patches, finish) })
  Object.defineProperties(material, ACCESSORS)
}
