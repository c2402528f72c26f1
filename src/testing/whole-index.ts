import type { Page } from '@playwright/test'
import { decodeJson } from '../format/compression.ts'
import type { DirectoryEntry, Manifest, Start, ZoneEntry } from '../format/manifest.ts'
import { readManifest } from '../format/manifest-file.ts'
import type { Pack } from '../format/pack.ts'
import { fileUrlOf } from '../format/urls.ts'
import { readDirectory, readZones } from '../streaming/zones/whole-index.ts'

/**
 * The whole index of the world that a page has open. It is fetched outside the page, so `Network` does not affect it.
 */
export interface WholeIndex {
  manifest: Manifest
  /** The bytes that it was read from. */
  manifestFile: Buffer
  zones: Map<string, ZoneEntry>
  directory: Map<string, DirectoryEntry>
  start: Start | null
  startPack?: Pack
  read(file: string): Promise<Buffer>
}

export async function readWholeIndex(page: Page): Promise<WholeIndex> {
  const source = await page.evaluate(() => window.seamwalk?.source)
  if (!source) {
    throw new Error('The page has no open world. Call `world.open()` first, on a page with a <World expose>.')
  }
  const get = async (url: string): Promise<Buffer> => (await page.request.get(url, { failOnStatusCode: true })).body()
  const read = (file: string): Promise<Buffer> => get(fileUrlOf(source, file))
  const readJson = async (file: string): Promise<unknown> => decodeJson(new Uint8Array(await read(file)))

  const manifestFile = await get(source)
  const manifest = readManifest(String(manifestFile), source)
  const { start, startPack } = manifest
  const zones = await readZones({ manifest, readJson })
  const directory = (await readDirectory({ manifest, readJson })).entries
  return {
    manifest,
    manifestFile,
    zones: new Map(zones.map((zone) => [zone.id, zone])),
    directory,
    start,
    startPack,
    read,
  }
}
