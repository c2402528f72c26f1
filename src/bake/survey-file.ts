import { faultIn } from './bake-error.ts'
import { geometryOf, hashOf, triangleCount } from './mesh/geometry.ts'
import { readWithPrefabs } from './prefab/expand.ts'
import type { SourceModel } from './read/read-model.ts'
import type { SourceFile } from './sources.ts'
import { type PathTag, pathTagsOf } from './world/paths.ts'
import { MIN_PIECE_TRIANGLES } from './write/pieces.ts'
import type { Rule } from './zone/rules.ts'
import { rootsOf } from './zone/source-node.ts'

/** What must be known of every file before any is baked. */
export interface Survey extends Pick<SourceModel, 'hash' | 'stamps'> {
  /** The hashes of its geometries that are large enough to share with other files. */
  geometries: string[]
  pathTags: PathTag[]
  /** The JSON of the rules that it was read with. */
  rules: string
}

export async function surveyFile({ source, rules }: { source: SourceFile; rules: Rule[] }): Promise<Survey> {
  try {
    const { document, hash, stamps } = await readWithPrefabs(source, rules)
    const geometries = document
      .getRoot()
      .listMeshes()
      .flatMap((mesh) => mesh.listPrimitives().map(geometryOf))
    return {
      hash,
      stamps,
      geometries: [...new Set(geometries.filter((each) => triangleCount(each) >= MIN_PIECE_TRIANGLES).map(hashOf))],
      pathTags: pathTagsOf(rootsOf(document)),
      rules: JSON.stringify(rules),
    }
  } catch (error) {
    throw faultIn(source.label, error)
  }
}
