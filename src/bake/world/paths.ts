import type { Node } from '@gltf-transform/core'
import type { Exit, Layered, Start, Trigger } from '../../format/manifest.ts'
import { distance, type Vec3 } from '../../format/space.ts'
import { suggestion } from '../bake-error.ts'
import { addToGroup, groupBy } from '../group-by.ts'
import type { SourceFile } from '../sources.ts'
import { tagsOf } from '../zone/annotate.ts'
import type { Named } from '../zone/inventory.ts'

/** An object that is named like an exit or an entrance. Whether it is one depends on the other files. */
export type PathTag = Named<{ path: string; kind: 'exit' | 'entrance'; isEmpty: boolean }>

/** `harmless` marks what is likely an ordinary name, such as a mesh called `Main-entrance`. */
export type PathFault = Named<{ message: string; harmless: boolean }>

export interface PathEnds {
  exits: Named<{ path: string; volume: Trigger; position: Vec3 }>[]
  entrances: Named<Start & { path: string }>[]
}

export function pathTagsOf(nodes: readonly Node[]): PathTag[] {
  return nodes.flatMap((node) => {
    const { link, role } = tagsOf(node)
    if (role === 'noimp') return []
    const below = pathTagsOf(node.listChildren())
    if (link?.kind !== 'exit' && link?.kind !== 'entrance') return below
    const isEmpty = !node.getMesh() && node.listChildren().length === 0
    return [{ object: node.getName(), path: link.name, kind: link.kind, isEmpty }, ...below]
  })
}

type PathTagInFile = PathTag & Layered & { file: SourceFile }

/** Two layers are most often two versions of one place. So a path leads from one into the other only if it has no other end. */
const areAlternatives = (a: Layered, b: Layered): boolean =>
  a.layer !== undefined && b.layer !== undefined && a.layer !== b.layer

/** The other end is in another file, or else in the same one if that has two entrances. */
function partnersOf({ file }: PathTagInFile, opposite: PathTagInFile[], ownEntrances: number): PathTagInFile[] {
  const away = opposite.filter((other) => other.file !== file)
  return away.length > 0 || ownEntrances < 2 ? away : opposite
}

/** A suggestion looks at every other end, so only the first faults get one. */
const MOST_SUGGESTIONS = 100

const oppositeOf = ({ kind }: PathTag): PathTag['kind'] => (kind === 'exit' ? 'entrance' : 'exit')

/** Finds which exits and entrances have a partner, and what is wrong with the others. */
export function pairPaths(files: readonly ({ file: SourceFile; tags: PathTag[] } & Layered)[]): {
  paired: Map<SourceFile, string[]>
  faults: Map<SourceFile, PathFault[]>
} {
  const all = files.flatMap(({ file, layer, tags }) => tags.map((tag): PathTagInFile => ({ ...tag, file, layer })))
  const byName = groupBy(all, ({ path, kind }) => `${path}-${kind}`)
  const entrances = groupBy(
    all.filter(({ kind }) => kind === 'entrance'),
    ({ file, path }) => `${file.path}\0${path}`,
  )
  const paired = new Map<SourceFile, string[]>()
  const faults = new Map<SourceFile, PathFault[]>()
  let unpaired = 0
  for (const tag of all) {
    const opposite = byName.get(`${tag.path}-${oppositeOf(tag)}`) ?? []
    const ownEntrances = entrances.get(`${tag.file.path}\0${tag.path}`)?.length ?? 0
    const alongside = opposite.filter((other) => !areAlternatives(tag, other))
    const beside = partnersOf(tag, alongside, ownEntrances)
    const partners = beside.length > 0 ? beside : partnersOf(tag, opposite, ownEntrances)
    if (partners.length > 0) addToGroup(paired, tag.file, `${tag.path}-${tag.kind}`)
    else unpaired++
    const fault =
      partners.length > 0 ? ambiguityFault(tag, partners) : unpairedFault(tag, unpaired <= MOST_SUGGESTIONS ? all : [])
    if (fault) addToGroup(faults, tag.file, fault)
  }
  return { paired, faults }
}

function unpairedFault(tag: PathTagInFile, all: readonly PathTagInFile[]): PathFault {
  const { file, object, path, kind, isEmpty } = tag
  const opposite = oppositeOf(tag)
  const candidates = all
    .filter((other) => other.kind === opposite && other.file !== file && other.path[0] === path[0])
    .map((other) => `${other.path}-${opposite}`)
  const advice = suggestion(`${path}-${opposite}`, candidates) || ' Add one, or rename it.'
  const message = `"${object}" has no "${path}-${opposite}" in any other zone, so it stays an ordinary object.${advice}`
  return { object, message, harmless: kind === 'entrance' && !isEmpty }
}

function ambiguityFault({ object, kind }: PathTagInFile, partners: readonly PathTagInFile[]): PathFault | null {
  if (kind !== 'exit') return null
  const rivals = partners.filter((a) => partners.some((b) => a.file !== b.file && !areAlternatives(a, b)))
  const destinations = [...new Set(rivals.map(({ file }) => `"${file.id}"`))]
  if (destinations.length < 2) return null
  const message = `"${object}" could lead to ${destinations.join(' or ')}, and takes the first. Give each path its own name.`
  return { object, message, harmless: false }
}

type EntranceInFile = Start & { source: string }

/** The entrances that an exit at `here` may lead to: the first of each layer in other files, or else the farthest in its own. */
function endsFrom(source: string, here: Vec3, named: readonly EntranceInFile[]): EntranceInFile[] {
  const away = named.filter((each) => each.source !== source)
  if (away.length > 0) return [...groupBy(away, ({ layer }) => layer).values()].map(([first]) => first)
  return named.toSorted((a, b) => distance(b.position, here) - distance(a.position, here)).slice(0, 1)
}

/** Returns, for a zone, its exits with the entrances that they lead to. */
export function joinPaths<Zone extends Layered & { source: string; ends: PathEnds }>(
  zones: readonly Zone[],
): (zone: Zone) => Exit[] | undefined {
  const entrances = groupBy(
    zones.flatMap(({ source, layer, ends }) => ends.entrances.map((entrance) => ({ ...entrance, source, layer }))),
    (entrance) => entrance.path,
  )
  return (from) => {
    const exits = from.ends.exits.flatMap(({ path, volume, position: here }): Exit[] => {
      const named = entrances.get(path) ?? []
      const beside = named.filter((each) => !areAlternatives(from, each))
      const hasEndBeside = beside.length > 1 || beside.some(({ source }) => source !== from.source)
      return endsFrom(from.source, here, hasEndBeside ? beside : named).map(({ zone, position, yaw, layer }) => ({
        path,
        volume,
        to: { zone, position, yaw, layer },
      }))
    })
    return exits.length > 0 ? exits : undefined
  }
}
