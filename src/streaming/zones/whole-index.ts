// Look-ups in all of a world's index, whichever of its pages are in memory. They keep only the markers' directory.
import type { DirectoryEntry, DirectoryFile, Manifest, ZoneEntry } from '../../format/manifest.ts'
import { directorySlot } from '../../format/manifest-file.ts'
import { type Marker, type MarkerDirectory, markerSlot } from '../../format/markers.ts'
import { readPage } from '../../format/read-page.ts'
import { type Box, boxDistance, centreOf, pointBox } from '../../format/space.ts'

/** One bake's index, on its server. */
export interface IndexSource {
  manifest: Manifest
  readJson(file: string): Promise<unknown>
}

/** More would keep the files of the player's own zones waiting. */
const READS_AT_ONCE = 4

async function readEach({ readJson }: IndexSource, files: readonly string[]): Promise<unknown[]> {
  const contents: unknown[] = []
  for (let i = 0; i < files.length; i += READS_AT_ONCE) {
    contents.push(...(await Promise.all(files.slice(i, i + READS_AT_ONCE).map((file) => readJson(file)))))
  }
  return contents
}

/** The zones of the pages whose bounds are wanted, by default of all. */
export async function readZones(source: IndexSource, isWanted = (_: Box): boolean => true): Promise<ZoneEntry[]> {
  let zones: ZoneEntry[] = []
  let refs = source.manifest.pages
  while (refs.length > 0) {
    const files = refs.filter(({ bounds }) => isWanted(bounds)).map(({ file }) => file)
    const pages = (await readEach(source, files)).map((json) => readPage(json, source.manifest))
    zones = zones.concat(pages.flatMap((page) => page.zones))
    refs = pages.flatMap((page) => page.pages ?? [])
  }
  return zones
}

/** All files of the directory, and all their entries. */
export async function readDirectory(
  source: IndexSource,
): Promise<{ files: string[]; entries: Map<string, DirectoryEntry> }> {
  const files: string[] = []
  const entries = new Map<string, DirectoryEntry>()
  let slots = source.manifest.directory
  while (slots.length > 0) {
    files.push(...slots)
    const contents = (await readEach(source, slots)) as DirectoryFile[]
    for (const [id, entry] of contents.flatMap((content) => ('slots' in content ? [] : content))) entries.set(id, entry)
    slots = contents.flatMap((content) => ('slots' in content ? content.slots : []))
  }
  return { files, entries }
}

/** `id` is in NFC. */
export async function readDirectoryEntry(source: IndexSource, id: string): Promise<DirectoryEntry | undefined> {
  let content: DirectoryFile = { slots: source.manifest.directory }
  let slotsAbove = 1
  while ('slots' in content) {
    const slots: string[] = content.slots
    content = (await source.readJson(slots[directorySlot(id, slots.length, slotsAbove)])) as DirectoryFile
    slotsAbove *= slots.length
  }
  return new Map(content).get(id)
}

/** `id` is in NFC. */
export async function readZone(source: IndexSource, id: string): Promise<ZoneEntry | undefined> {
  const entry = await readDirectoryEntry(source, id)
  if (!entry) return undefined
  const centre = pointBox(centreOf(entry.bounds))
  return (await readZones(source, (bounds) => boxDistance(bounds, centre) === 0)).find((zone) => zone.id === id)
}

/** Several plugins look for markers as a world opens, and each would fetch it. */
const markerDirectories = new WeakMap<Manifest, Promise<unknown>>()

function readMarkerDirectory({ manifest, readJson }: IndexSource, file: string): Promise<MarkerDirectory> {
  const reading = markerDirectories.get(manifest) ?? readJson(file)
  markerDirectories.set(manifest, reading)
  reading.catch(() => markerDirectories.delete(manifest))
  return reading as Promise<MarkerDirectory>
}

export async function readCameras(source: IndexSource): Promise<Marker[]> {
  if (!source.manifest.markers) return []
  const { cameras } = await readMarkerDirectory(source, source.manifest.markers)
  return cameras ? ((await source.readJson(cameras)) as Marker[]) : []
}

/** All markers that have the name and the property, among others that share their files. */
export async function readMarkers(source: IndexSource, name?: string, property?: string): Promise<Marker[]> {
  if (!source.manifest.markers) return []
  const { slots, properties } = await readMarkerDirectory(source, source.manifest.markers)
  const withProperty = property === undefined ? [...slots.keys()] : (new Map(properties).get(property) ?? [])
  const wanted = withProperty.filter((slot) => name === undefined || slot === markerSlot(name, slots.length))
  // Empty slots are all one file.
  const files = new Set(wanted.map((slot) => slots[slot]))
  return (await readEach(source, [...files])).flat() as Marker[]
}
