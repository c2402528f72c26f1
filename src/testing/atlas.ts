import type { Page } from '@playwright/test'
import { type DirectoryEntry, FILES_FOLDER, type Start, type ZoneEntry } from '../format/manifest.ts'
import { readManifest } from '../format/manifest-file.ts'
import { readPage } from '../format/read-page.ts'

/** The whole index of the world that a page has open. It is fetched past the page, so a spoiled network spares it. */
export interface Atlas {
  zones: Map<string, ZoneEntry>
  addresses: Map<string, DirectoryEntry>
  start: Start | null
  read(file: string): Promise<Buffer>
}

export async function readAtlas(page: Page): Promise<Atlas> {
  const source = await page.evaluate(() => window.seamwalk?.source)
  if (!source)
    throw new Error('The page has no open world. Call `world.open()` first, on a page with a <World expose>.')
  const get = async (url: string): Promise<Buffer> => (await page.request.get(url, { failOnStatusCode: true })).body()
  const read = (file: string): Promise<Buffer> => get(new URL(`${FILES_FOLDER}/${file}`, source).href)
  const readAll = <Json>(files: string[]): Promise<Json[]> =>
    Promise.all(files.map(async (file) => JSON.parse(String(await read(file)))))

  const manifest = readManifest(String(await get(source)), source)
  const { pages, directory, start } = manifest
  const zones = (await readAll(pages.map(({ file }) => file))).flatMap((json) => readPage(json, manifest).zones)
  const addresses = new Map((await readAll<[string, DirectoryEntry][]>(directory)).flat())
  return { zones: new Map(zones.map((zone) => [zone.id, zone])), addresses, start, read }
}
