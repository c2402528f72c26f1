import { type Loader, LoadingManager, type Texture } from 'three'
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
import type { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js'
import { packColliders } from './pack-colliders.ts'
import { imageStub } from './pack-materials.ts'
import { packModel } from './pack-model.ts'
import type { CollidersPayload, ModelPayload } from './payload.ts'

const stubLoader = { load: (file: string, onLoad: (texture: Texture) => void): void => onLoad(imageStub(file)) }

const loader = new GLTFLoader(new LoadingManager().addHandler(/./, stubLoader as unknown as Loader))
  .setMeshoptDecoder(MeshoptDecoder)
  .setKTX2Loader(stubLoader as unknown as KTX2Loader)

/** Parses a baked model with three's own loader, so that it looks as it would there. Its images are not fetched. */
export const decodeModel = async (bytes: ArrayBuffer): Promise<ModelPayload> =>
  packModel(await loader.parseAsync(bytes, ''))

export const decodeColliders = async (bytes: ArrayBuffer): Promise<CollidersPayload> =>
  packColliders((await loader.parseAsync(bytes, '')).scene)
