import { join, relative, resolve } from 'node:path'
import type { Document, Node } from '@gltf-transform/core'
import { glob } from 'tinyglobby'
import { BakeError, faultIn, suggestion } from '../bake-error.ts'
import { digest } from '../file-store.ts'
import { groupBy } from '../group-by.ts'
import { convertLightUnits } from '../read/light-units.ts'
import { readModel, type SourceModel, stampOf } from '../read/read-model.ts'
import { findAnyCase, foldName } from '../read/resolve-uri.ts'
import { MODEL, type SourceFile } from '../sources.ts'
import { tagsOf } from '../zone/annotate.ts'
import type { Rule } from '../zone/rules.ts'
import { rootsOf } from '../zone/source-node.ts'
import { addCounts, type Counts, countsOf, refuseIfTooMany } from './count.ts'
import { mergeStatics } from './merge.ts'
import { placeCopies } from './place.ts'

/** A source file with its prefabs in place. Its hash and stamps cover theirs. */
export interface ExpandedModel extends Omit<SourceModel, 'generator'> {
  /** The names of the objects that placed one. */
  prefabSites: string[]
  warnings: string[]
}

/** An object that places the prefab called `name`. */
interface PrefabSite {
  node: Node
  name: string
}

/** A file whose prefabs have been read, and not yet placed. */
interface FileWithPrefabs {
  document: Document
  /** With its prefabs. */
  counts: Counts
  /** The objects that place each prefab. */
  sites: Map<Document, Node[]>
}

/** What is gathered while one source file and its prefabs are read. */
interface Expansion extends Pick<ExpandedModel, 'stamps' | 'warnings'> {
  zone: SourceFile
  rules: readonly Rule[]
  models: SourceModel[]
  files: Map<SourceFile, FileWithPrefabs>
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
  for (const each of [folder ?? zoneFolder, ...inner]) stamps[resolve(each)] = stampOf(each)
  const names = folder ? await glob('**/*.{glb,gltf}', { cwd: folder, caseSensitiveMatch: false }) : []
  const files = names.sort().map((name) => {
    const path = join(folder ?? '', name)
    return { ...zone, id: name.replace(MODEL, ''), path, label: join(zone.folder, relative(zoneFolder, path)) }
  })
  return groupBy(files, ({ id }) => foldName(id))
}

/** Reads a source file, and puts a copy of `prefabs/name.glb` under each `name-prefab` in it, or in those. */
export async function readWithPrefabs(zone: SourceFile, rules: readonly Rule[]): Promise<ExpandedModel> {
  const expansion: Expansion = { zone, rules, stamps: {}, models: [], warnings: [], files: new Map() }
  // All is read and counted first, since a few small files can nest into millions of nodes.
  const { document, sites } = await read([zone], expansion)
  convertLightUnits(expansion.models)
  // A file is entered after all that it places.
  for (const file of expansion.files.values()) {
    for (const [prefab, nodes] of file.sites) placeCopies(file.document, prefab, nodes)
  }
  const { stamps, models, warnings } = expansion
  return {
    document,
    stamps,
    hash: digest(JSON.stringify([models.map(({ hash }) => hash), warnings])),
    leftOut: models.flatMap(({ leftOut }) => leftOut),
    matchedRules: models.flatMap(({ matchedRules }) => matchedRules),
    prefabSites: [...sites.values()].flat().map((node) => node.getName()),
    warnings,
  }
}

/** Reads the last file of `chain`, in which each file places the next, and all that it places. */
async function read(chain: SourceFile[], expansion: Expansion): Promise<FileWithPrefabs> {
  const file = chain[chain.length - 1]
  const model = await readModel(file, expansion.rules).catch((error: unknown) => {
    throw faultIn(file.label, error)
  })
  const { document } = model
  Object.assign(expansion.stamps, model.stamps)
  expansion.models.push(model)
  if (file !== expansion.zone) mergeStatics(document)
  const result: FileWithPrefabs = { document, counts: countsOf(document), sites: new Map() }
  refuseIfTooMany(result.counts, file.label)

  for (const [name, sites] of groupBy(sitesIn(rootsOf(document)), (site) => site.name)) {
    const prefab = await findPrefab(sites[0], chain, expansion)
    if (!prefab) continue
    const template = expansion.files.get(prefab) ?? (await read([...chain, prefab], expansion))
    addCounts(result.counts, template.counts, sites.length)
    refuseIfTooMany(result.counts, file.label, name)
    result.sites.set(
      template.document,
      sites.map(({ node }) => node),
    )
  }
  expansion.files.set(file, result)
  return result
}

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
