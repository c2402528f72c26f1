import { join, relative, resolve } from 'node:path'
import type { Document, Node } from '@gltf-transform/core'
import { glob } from 'tinyglobby'
import { BakeError, faultIn, suggestion } from '../bake-error.ts'
import { digest } from '../file-store.ts'
import { groupBy } from '../group-by.ts'
import { LIMITS } from '../limits.ts'
import { readModel, type SourceModel, stampOf } from '../read/read-model.ts'
import { findAnyCase, foldName } from '../read/resolve-uri.ts'
import { MODEL, type SourceFile } from '../sources.ts'
import { tagsOf } from '../zone/annotate.ts'
import { rootsOf } from '../zone/source-node.ts'
import { mergeStatics } from './merge.ts'
import { placeCopies } from './place.ts'

/** A source file with its prefabs in place. Its hash and stamps cover theirs. */
export interface ExpandedModel extends SourceModel {
  /** The names of the objects that placed one. */
  prefabSites: string[]
  warnings: string[]
}

/** An object that places the prefab called `name`. */
interface PrefabSite {
  node: Node
  name: string
}

/** What is gathered while one source file and its prefabs are read. */
interface Expansion extends Pick<ExpandedModel, 'stamps' | 'prefabSites' | 'warnings'> {
  zone: SourceFile
  hashes: string[]
  /** The prefabs that have been read, with their own prefabs in place. */
  templates: Map<SourceFile, Document>
  /** The files of `prefabs/`, once one has been needed. */
  prefabs?: Map<string, SourceFile[]>
}

function sitesIn(nodes: readonly Node[]): PrefabSite[] {
  return nodes.flatMap((node) => {
    const { link, role } = tagsOf(node)
    if (role === 'noimp') return []
    const own = link?.kind === 'prefab' ? [{ node, name: link.name.replaceAll('\\', '/') }] : []
    return [...own, ...sitesIn(node.listChildren())]
  })
}

/**
 * Lists `prefabs/` by name in lower case. Its folders are stamped, so that a prefab which is added later is noticed.
 */
async function listPrefabs(zone: SourceFile, stamps: SourceModel['stamps']): Promise<Map<string, SourceFile[]>> {
  const zoneFolder = resolve(zone.folder)
  const folder = findAnyCase(join(zoneFolder, 'prefabs'), `${zone.label} places prefabs from "prefabs"`)
  const inner = folder ? await glob('**', { cwd: folder, onlyDirectories: true, absolute: true }) : []
  for (const each of [folder ?? zoneFolder, ...inner]) stamps[resolve(each)] = await stampOf(each)
  const names = folder ? await glob('**/*.{glb,gltf}', { cwd: folder, caseSensitiveMatch: false }) : []
  const files = names.sort().map((name) => {
    const path = join(folder ?? '', name)
    return { ...zone, id: name.replace(MODEL, ''), path, label: join(zone.folder, relative(zoneFolder, path)) }
  })
  return groupBy(files, ({ id }) => foldName(id))
}

/** Reads a source file, and puts a copy of `prefabs/name.glb` under each `name-prefab` in it, or in those. */
export async function readWithPrefabs(zone: SourceFile): Promise<ExpandedModel> {
  const expansion: Expansion = { zone, stamps: {}, hashes: [], prefabSites: [], warnings: [], templates: new Map() }
  const document = await expand([zone], expansion)
  const { stamps, hashes, prefabSites, warnings } = expansion
  return { document, stamps, hash: digest(JSON.stringify([hashes, warnings])), prefabSites, warnings }
}

/** Reads the last file of `chain`, in which each file places the next, and places its prefabs. */
async function expand(chain: SourceFile[], expansion: Expansion): Promise<Document> {
  const file = chain[chain.length - 1]
  const isZone = file === expansion.zone
  const { document, hash, stamps } = await readModel(file).catch((error: unknown) => {
    throw faultIn(file.label, error)
  })
  for (const [path, stamp] of Object.entries(stamps)) expansion.stamps[path] = stamp
  expansion.hashes.push(hash)
  if (!isZone) mergeStatics(document)

  for (const [name, sites] of groupBy(sitesIn(rootsOf(document)), (site) => site.name)) {
    const prefab = await findPrefab(sites[0], chain, expansion)
    if (!prefab) continue
    const template = expansion.templates.get(prefab) ?? (await expand([...chain, prefab], expansion))
    expansion.templates.set(prefab, template)
    if (nodeCountOf(document) + nodeCountOf(template) * sites.length > LIMITS.nodes) {
      throw new BakeError(
        `${file.label} has over ${LIMITS.nodes} nodes with its prefabs, which is the limit. Place fewer of "${name}".`,
      )
    }
    const nodes = sites.map(({ node }) => node)
    placeCopies(document, template, nodes)
    if (!isZone) continue
    for (const node of nodes) expansion.prefabSites.push(node.getName())
  }
  return document
}

const nodeCountOf = (document: Document): number => document.getRoot().listNodes().length

/** The file that a site names. A missing one is a warning; an ambiguous one, or one that places itself, is refused. */
async function findPrefab(
  { node, name }: PrefabSite,
  chain: SourceFile[],
  expansion: Expansion,
): Promise<SourceFile | null> {
  const { zone } = expansion
  const file = chain[chain.length - 1]
  expansion.prefabs ??= await listPrefabs(zone, expansion.stamps)
  const [prefab, duplicate] = expansion.prefabs.get(name) ?? []
  const object = `"${node.getName()}"${file === zone ? '' : ` in ${file.label}`}`
  if (!prefab) {
    const missing = `${object} has no ${join(zone.folder, 'prefabs', name)}.glb`
    const advice = suggestion(name, [...expansion.prefabs.keys()])
    expansion.warnings.push(`${missing}, so it stays an ordinary object.${advice}`)
    return null
  }
  if (duplicate) {
    throw new BakeError(`${prefab.label} and ${duplicate.label} would both be prefab "${name}". Remove one.`)
  }
  if (chain.includes(prefab)) {
    const cycle = [...chain.slice(chain.indexOf(prefab)), prefab].map(({ label }) => label).join(' places ')
    throw new BakeError(`${cycle}: prefabs may nest, but not in a cycle. Remove ${object}.`)
  }
  return prefab
}
