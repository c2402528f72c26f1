// The worker has its own copy of three, fixed when the package is built, so these do not depend on an app's version.
import type { Material, WebGLRenderer } from 'three'
import type { GLTFLoaderPlugin, GLTFParser } from 'three/addons/loaders/GLTFLoader.js'
import type { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js'

/** The compressed formats to transcode to, as KTX2Loader names them. */
export type CompressedFormats = KTX2Loader['workerConfig']

export function compressedFormatsOf({ extensions }: WebGLRenderer): CompressedFormats {
  const has = (name: string): boolean => extensions.has(`WEBGL_compressed_texture_${name}`)
  const dxt = has('s3tc') && has('s3tc_srgb')
  const bptc = extensions.has('EXT_texture_compression_bptc')
  // Desktop drivers that also offer the mobile formats may only emulate them, slowly.
  const isMobile = !(dxt && bptc)
  return {
    astcSupported: isMobile && has('astc'),
    astcHDRSupported: false,
    etc1Supported: isMobile && has('etc1'),
    etc2Supported: isMobile && has('etc'),
    dxtSupported: dxt,
    bptcSupported: bptc,
    pvrtcSupported: has('pvrtc'),
  }
}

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
