// Look-ups in all of a world's index, whichever of its pages are in memory. They keep only the markers' directory.
import type { DirectoryEntry, Manifest, ZoneEntry } from '../../format/manifest.ts'
import { directorySlot } from '../../format/manifest-file.ts'
import { type Marker, type MarkerDirectory, markerSlot } from '../../format/markers.ts'
import { readPage } from '../../format/read-page.ts'
import { boxDistance, centreOf, pointBox } from '../../format/space.ts'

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

/** The zones of some pages, by default of all. */
export async function readZones(source: IndexSource, pages = source.manifest.pages): Promise<ZoneEntry[]> {
  const files = pages.map(({ file }) => file)
  return (await readEach(source, files)).flatMap((json) => readPage(json, source.manifest).zones)
}

/** `id` is in NFC. */
export async function readDirectoryEntry(source: IndexSource, id: string): Promise<DirectoryEntry | undefined> {
  const { directory } = source.manifest
  const entries = await source.readJson(directory[directorySlot(id, directory.length)])
  return new Map(entries as [string, DirectoryEntry][]).get(id)
}

/** `id` is in NFC. */
export async function readZone(source: IndexSource, id: string): Promise<ZoneEntry | undefined> {
  const entry = await readDirectoryEntry(source, id)
  if (!entry) return undefined
  const centre = pointBox(centreOf(entry.bounds))
  const pages = source.manifest.pages.filter(({ bounds }) => boxDistance(bounds, centre) === 0)
  return (await readZones(source, pages)).find((zone) => zone.id === id)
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
