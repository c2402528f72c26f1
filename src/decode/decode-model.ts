import { type BufferGeometry, type Line, type Loader, LoadingManager, type Mesh, type Texture } from 'three'
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js'
import type { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js'
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
import type { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js'
import { BAKED_KEY, type BakedPrimitive } from '../format/extras.ts'
import { type DracoModule, decodeDraco } from './decode-draco.ts'
import { lightmaps } from './lightmaps.ts'
import { sharingMaterialsWithInstances } from './loaders.ts'
import { imageStub } from './pack-materials.ts'
import { unpackSky } from './unpack-sky.ts'

const imageLoader = { load: (file: string, onLoad: (texture: Texture) => void): void => onLoad(imageStub(file)) }

function keepingNormalized(geometry: BufferGeometry): BufferGeometry {
  for (const attribute of Object.values(geometry.attributes)) {
    const { normalized } = attribute
    Object.defineProperty(attribute, 'normalized', { get: () => normalized, set() {} })
  }
  return geometry
}

function snapPositions({ attributes, userData }: BufferGeometry): void {
  const { step }: BakedPrimitive = userData[BAKED_KEY] ?? {}
  if (!step) return
  const { array } = attributes.position
  for (let i = 0; i < array.length; i++) array[i] = Math.round(array[i] / step) * step
}

/** WebGPU has no loops, so each becomes a line that ends where it began. */
function openLoop(loop: Line): void {
  const geometry = loop.geometry.clone()
  const corners = Array.from(geometry.index?.array ?? Array(geometry.attributes.position.count).keys())
  Object.assign(loop, { type: 'Line', geometry: geometry.setIndex([...corners, corners[0]]) })
}

/** Parses baked models with three's own loader, so that they look as they would there. Their images are not fetched. */
export function createModelParser(draco: Promise<DracoModule>): (bytes: ArrayBuffer) => Promise<GLTF> {
  // DRACOLoader would start workers of its own, from a blob.
  const dracoLoader = {
    preload() {},
    decodeDracoFile(
      data: ArrayBuffer,
      onLoad: (geometry: BufferGeometry) => void,
      ids: Record<string, number>,
      _types: unknown,
      _colourSpace: unknown,
      onError: (error: unknown) => void,
    ) {
      // GLTFLoader would set each attribute's `normalized` from the file, which declares floats.
      draco.then((module) => onLoad(keepingNormalized(decodeDraco(module, data, ids)))).catch(onError)
    },
  }
  const loader = new GLTFLoader(new LoadingManager().addHandler(/./, imageLoader as unknown as Loader))
    .setMeshoptDecoder(MeshoptDecoder)
    .setDRACOLoader(dracoLoader as unknown as DRACOLoader)
    .setKTX2Loader(imageLoader as unknown as KTX2Loader)
    .register(sharingMaterialsWithInstances)
    .register(lightmaps)
  return async (bytes) => {
    const gltf = await loader.parseAsync(bytes, '')
    const meshes = gltf.scene.getObjectsByProperty('isMesh', true) as Mesh[]
    for (const geometry of new Set(meshes.map((mesh) => mesh.geometry))) snapPositions(geometry)
    meshes.forEach(unpackSky)
    for (const loop of gltf.scene.getObjectsByProperty('isLineLoop', true)) openLoop(loop as Line)
    return gltf
  }
}
