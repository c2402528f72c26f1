import { statSync } from 'node:fs'
import { join, parse } from 'node:path'
import { glob } from 'tinyglobby'
import { MODEL } from '../../bake/sources.ts'

const OTHER_MODELS = 'blend,fbx,obj,dae,stl,ply,3ds,max,ma,mb,c4d,skp,3dm,ifc,abc,usd,usda,usdc,usdz'
/** No more than this many are named. */
const MOST_NAMED = 5

const stemOf = (name: string): string => join(parse(name).dir, parse(name).name).toLowerCase()

/** Notices about the models in a folder that are not glTF, and have no export of the same name beside them. */
export async function noticesOfUnreadFiles(source: string): Promise<string[]> {
  if (!statSync(source, { throwIfNoEntry: false })?.isDirectory()) return []
  const names = await glob(`**/*.{glb,gltf,${OTHER_MODELS}}`, {
    cwd: source,
    caseSensitiveMatch: false,
    ignore: ['**/node_modules/**', '**/__MACOSX/**'],
  })
  const exported = new Set(names.filter((name) => MODEL.test(name)).map(stemOf))
  const unread = names.filter((name) => !exported.has(stemOf(name))).sort()
  const notices = unread
    .slice(0, MOST_NAMED)
    .map((name) => `${join(source, name)} is not read. Export it as glTF 2.0 (.glb or .gltf).`)
  if (unread.length > MOST_NAMED) notices.push(`Nor are ${unread.length - MOST_NAMED} more models that are not glTF.`)
  return notices
}
