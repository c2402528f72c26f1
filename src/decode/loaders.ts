// The worker has its own copy of three, fixed when the package is built, so these do not depend on an app's version.
import type { Material } from 'three'
import type { GLTFLoaderPlugin, GLTFParser } from 'three/addons/loaders/GLTFLoader.js'

/**
 * GLTFLoader fits a material to its mesh, and fits it again if that mesh is instanced. With no tangents, each fitting
 * makes a copy and turns its normal map upside down, so an instance would be lit unlike the object that it came from.
 */
export function sharingMaterialsWithInstances(parser: GLTFParser): GLTFLoaderPlugin {
  const assign = parser.assignFinalMaterial.bind(parser)
  parser.assignFinalMaterial = (mesh) => ('isInstancedMesh' in mesh ? undefined : assign(mesh))
  return { name: 'seamwalk' }
}

/** The names of a material's properties. three stores one that has a setter, as `clearcoat` has, with an underscore. */
export const propertyNamesOf = (material: Material): string[] =>
  Object.keys(material).map((key) => key.replace(/^_/, ''))
