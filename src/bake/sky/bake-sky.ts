import { FACES } from '../../format/cube.ts'
import { BAKED_KEY, type BakedMaterial } from '../../format/extras.ts'
import type { AssetRef } from '../../format/manifest.ts'
import { pointBox, type Vec3, ZERO } from '../../format/space.ts'
import { type FileStore, openFileStore } from '../file-store.ts'
import { type Attribute, type Geometry, vertexCount } from '../mesh/geometry.ts'
import { createModelWriter } from '../write/model-writer.ts'
import { capture, type FaceCapture, type SkyScene } from './capture.ts'
import type { Outlook } from './distant-parts.ts'
import { readDepth } from './face-depth.ts'

export interface Sky {
  asset: AssetRef | null
  /** One for each face of the cube. */
  faces: FaceCapture[]
}

export interface SkyJob {
  outlook: Outlook
  /** For each face, its last capture, if that is still right. */
  kept: (FaceCapture | undefined)[]
}

export interface SkyTask {
  store: string
  scene: SkyScene
  /** The sheets are those of a layer. */
  isOfLayer: boolean
  jobs: SkyJob[]
}

const LINEAR = 9729
const CLAMP = 33071

/** The decoder fills in the projected coordinates. The shader reads no others, but a textured glTF primitive must have them. */
function withBlankCoordinates(mesh: Geometry): Geometry {
  const blank = (size: number): Attribute => ({ size, values: new Float32Array(vertexCount(mesh) * size) })
  return { ...mesh, attributes: { ...mesh.attributes, TEXCOORD_0: blank(2), _PROJECTED: blank(3) } }
}

function writeSky(
  store: FileStore,
  eye: Vec3,
  faces: readonly FaceCapture[],
  isOfLayer: boolean,
): Promise<AssetRef> | null {
  const drawn = faces.flatMap(({ image, depth }) => {
    const sheet = depth && readDepth(store, depth).sheet
    return image && sheet ? { image, ...sheet } : []
  })
  if (drawn.length === 0) return null
  const writer = createModelWriter(store, { origin: eye, bounds: pointBox(ZERO) })
  const scene = writer.document.createScene()
  for (const { image, face, mesh } of drawn) {
    const texture = writer.document
      .createTexture('sky')
      .setImage(new Uint8Array(1))
      .setMimeType('image/png')
      .setURI(image.file)
    const material = writer.document
      .createMaterial('sky')
      .setDoubleSided(true)
      .setBaseColorTexture(texture)
      .setExtras({ [BAKED_KEY]: { shader: 'sky', face, isInFront: isOfLayer || undefined } satisfies BakedMaterial })
    material.getBaseColorTextureInfo()?.setMinFilter(LINEAR).setMagFilter(LINEAR).setWrapS(CLAMP).setWrapT(CLAMP)
    writer.addPlaced(scene, withBlankCoordinates(mesh), material, { step: 1 })
  }
  return writer.finish([...new Map(drawn.map(({ image }) => [image.file, image])).values()])
}

/** Captures the faces of each job's skybox that are out of date. */
export async function bakeSkies({ store: folder, scene, isOfLayer, jobs }: SkyTask): Promise<Sky[]> {
  const store = openFileStore(folder)
  const skies: Sky[] = []
  for (const { outlook, kept } of jobs) {
    // The faces share one raster. That is safe, since `capture` is done with it before it first awaits.
    const faces = await Promise.all(FACES.map((face, i) => kept[i] ?? capture({ ...outlook, store, face }, scene)))
    skies.push({ asset: await writeSky(store, outlook.eye, faces, isOfLayer), faces })
  }
  return skies
}
