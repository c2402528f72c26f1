import { join, relative, resolve } from 'node:path'
import type { Document, Node } from '@gltf-transform/core'
import { glob } from 'tinyglobby'
import { BakeError, faultIn, suggestion } from '../bake-error.ts'
import { digest } from '../file-store.ts'
import { LIMITS } from '../limits.ts'
import { groupBy } from '../mesh/partition.ts'
import { readModel, type SourceModel, stampOf } from '../read/read-model.ts'
import { findAnyCase, fold } from '../read/resolve-uri.ts'
import { MODEL, type SourceFile } from '../sources.ts'
import { tagsOf } from '../zone/annotate.ts'
import { rootsOf } from '../zone/inventory.ts'
import { mergeStatics } from './merge.ts'
import { placeCopies } from './place.ts'

/** A source file with its prefabs in place. Its hash and stamps cover theirs. */
export interface ExpandedModel extends SourceModel {
  /** The names of the objects that placed one. */
  placed: string[]
  warnings: string[]
}

function sitesIn(nodes: readonly Node[]): { node: Node; name: string }[] {
  return nodes.flatMap((node) => {
    const { link, role } = tagsOf(node)
    if (role === 'noimp') return []
    const own = link?.kind === 'prefab' ? [{ node, name: link.name.replaceAll('\\', '/') }] : []
    return [...own, ...sitesIn(node.listChildren())]
  })
}

/** Lists `prefabs/` by folded name. Its folders are stamped, so that a prefab which is added later is noticed. */
async function listPrefabs(zone: SourceFile, stamps: SourceModel['stamps']): Promise<Map<string, SourceFile[]>> {
  const home = resolve(zone.home)
  const folder = findAnyCase(join(home, 'prefabs'), `${zone.label} places prefabs from "prefabs"`)
  const inner = folder ? await glob('**', { cwd: folder, onlyDirectories: true, absolute: true }) : []
  for (const each of [folder ?? home, ...inner]) stamps[resolve(each)] = await stampOf(each)
  const names = folder ? await glob('**/*.{glb,gltf}', { cwd: folder, caseSensitiveMatch: false }) : []
  const files = names.sort().map((name) => {
    const path = join(folder ?? '', name)
    return { ...zone, id: name.replace(MODEL, ''), path, label: join(zone.home, relative(home, path)) }
  })
  return groupBy(files, ({ id }) => fold(id))
}

/** Reads a source file, and puts a copy of `prefabs/name.glb` under each `name-prefab` in it, or in those. */
export async function readWithPrefabs(zone: SourceFile): Promise<ExpandedModel> {
  const [stamps, hashes, warnings]: [SourceModel['stamps'], string[], string[]] = [{}, [], []]
  const expanded = new Map<SourceFile, Document>()
  let prefabs: Map<string, SourceFile[]> | undefined
  let placed: string[] = []

  async function expand(chain: SourceFile[]): Promise<Document> {
    const file = chain[chain.length - 1]
    const { document, ...read } = await readModel(file).catch((error: unknown) => {
      throw faultIn(file.label, error)
    })
    Object.assign(stamps, read.stamps)
    hashes.push(read.hash)
    if (file !== zone) mergeStatics(document)
    const done: string[] = []
    for (const [name, sites] of groupBy(sitesIn(rootsOf(document)), (site) => site.name)) {
      prefabs ??= await listPrefabs(zone, stamps)
      const [prefab, twin] = prefabs.get(name) ?? []
      const object = `"${sites[0].node.getName()}"${file === zone ? '' : ` in ${file.label}`}`
      if (!prefab) {
        const missing = `${object} has no ${join(zone.home, 'prefabs', name)}.glb`
        warnings.push(`${missing}, so it stays an ordinary object.${suggestion(name, [...prefabs.keys()])}`)
        continue
      }
      if (twin) throw new BakeError(`${prefab.label} and ${twin.label} would both be prefab "${name}". Remove one.`)
      if (chain.includes(prefab)) {
        const cycle = [...chain.slice(chain.indexOf(prefab)), prefab].map(({ label }) => label).join(' places ')
        throw new BakeError(`${cycle}: prefabs may nest, but not in a cycle. Remove ${object}.`)
      }
      const template = expanded.get(prefab) ?? (await expand([...chain, prefab]))
      expanded.set(prefab, template)
      const [present, each] = [document, template].map((one) => one.getRoot().listNodes().length)
      if (present + each * sites.length > LIMITS.nodes) {
        throw new BakeError(
          `${file.label} has over ${LIMITS.nodes} nodes with its prefabs, which is the limit. Place fewer of "${name}".`,
        )
      }
      const nodes = sites.map(({ node }) => node)
      placeCopies(document, template, nodes)
      for (const node of nodes) done.push(node.getName())
    }
    if (file === zone) placed = done
    return document
  }

  const document = await expand([zone])
  return { document, stamps, hash: digest(JSON.stringify([hashes, warnings])), placed, warnings }
}
