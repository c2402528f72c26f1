import { BackSide, Material } from 'three'
import type { MaterialRecipe } from '../backend.ts'

/** A material that follows the values of `material`, apart from those that it is given. It is disposed of by itself. */
export function deriveMaterial(material: Material): Material {
  const { id, uuid } = new Material()
  return Object.create(material, {
    // three skips a material's uniforms if it has the id of the one that was drawn last.
    id: { value: id },
    uuid: { value: uuid, writable: true },
    _listeners: { value: undefined, writable: true },
  })
}

/**
 * The material that the plugins make of an exported one. `afterHook` is given what each hook has left, and may return
 * the material that the hook was given, to refuse what it returned.
 */
export function applyHooks(
  exported: Material,
  { baked, hooks }: MaterialRecipe,
  afterHook: (material: Material, given: Material) => Material,
): Material {
  let material = exported
  for (const hook of hooks) {
    const given = material
    const replacement = hook(given)
    if (replacement && replacement !== given && replacement.isMaterial) {
      // The app may draw its own objects with it, which must not get Seamwalk's patches.
      material = deriveMaterial(replacement)
      material.name ||= given.name
    }
    material = afterHook(material, given)
  }
  if (baked.shader === 'blockout' || baked.shader === 'sky') {
    // A stand-in is double-sided only so that its shader can choose, and it is one draw even where it is see-through.
    material.side = exported.side
    material.shadowSide = BackSide
    material.forceSinglePass = true
  }
  return material
}
