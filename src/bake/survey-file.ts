import { faultIn } from './bake-error.ts'
import { openFileStore } from './file-store.ts'
import { geometryOf, hashOf, triangleCount } from './mesh/geometry.ts'
import { readWithPrefabs } from './prefab/expand.ts'
import type { SourceModel } from './read/read-model.ts'
import type { FileSettings } from './settings.ts'
import type { SourceFile } from './sources.ts'
import { outlineOf } from './surroundings/outline.ts'
import { type StoredOutline, storeOutline } from './surroundings/stored-outline.ts'
import { type PathTag, pathTagsOf } from './world/paths.ts'
import { MIN_SHARED_TRIANGLES } from './write/shared-geometries.ts'
import { takeInventory } from './zone/inventory.ts'
import { rootsOf } from './zone/source-node.ts'

/** What must be known of every file before any is baked. */
export interface Survey extends Pick<SourceModel, 'hash'> {
  /** Each file that was read for it, with its `stampOf`. */
  stamps: [path: string, stamp: string][]
  /** The hashes of its geometries that are large enough to share with other files. */
  geometries: string[]
  pathTags: PathTag[]
  outline: StoredOutline
  /** The `surveyKeyOf` the settings that it was read with. */
  key: string
}

/** Covers the settings that a survey depends on. */
export const surveyKeyOf = ({ rules, position, rotationY, scale }: FileSettings): string =>
  JSON.stringify([rules, position, rotationY, scale])

interface SurveyTask {
  source: SourceFile
  settings: FileSettings
  /** The folder of the file store. */
  store: string
}

export async function surveyFile({ source, settings, store }: SurveyTask): Promise<Survey> {
  try {
    const { document, hash, stamps } = await readWithPrefabs(source, settings.rules)
    const geometries = document
      .getRoot()
      .listMeshes()
      .flatMap((mesh) => mesh.listPrimitives().map(geometryOf))
    const pathTags = pathTagsOf(rootsOf(document))
    const asPaired = pathTags.map(({ path, kind }) => `${path}-${kind}`)
    return {
      hash,
      stamps: Object.entries(stamps),
      geometries: [...new Set(geometries.filter((each) => triangleCount(each) >= MIN_SHARED_TRIANGLES).map(hashOf))],
      pathTags,
      outline: storeOutline(outlineOf(takeInventory(document, settings, source.label, asPaired)), openFileStore(store)),
      key: surveyKeyOf(settings),
    }
  } catch (error) {
    throw faultIn(source.label, error)
  }
}
