import { download, fetchFile } from '../decode/fetch-file.ts'
import { FILES_FOLDER, MANIFEST_FILE } from '../format/manifest.ts'
import { readManifest } from '../format/manifest-file.ts'
import { createZoneGraph, type ReadJson, type ZoneGraph } from '../streaming/zone-graph.ts'

/** A baked world on a server. */
export interface WorldIndex {
  readonly url: URL
  urlOf(file: string): string
  /** Fetches the manifest. Resolves with its graph, or with null if it is the one that was fetched before. */
  refresh(signal: AbortSignal): Promise<ZoneGraph | null>
}

/** `source` is the URL of a baked world's folder, or of its manifest. */
export function manifestUrlOf(source: string): URL {
  const url = new URL(source, document.baseURI)
  if (!url.pathname.endsWith('.json')) url.pathname = url.pathname.replace(/\/?$/, `/${MANIFEST_FILE}`)
  return url
}

/** `onFailure` hears of pages that do not come. */
export function openIndex(source: string, onFailure: (error: Error, failures: number) => void): WorldIndex {
  const url = manifestUrlOf(source)
  const folder = new URL(`${FILES_FOLDER}/`, url).href
  const urlOf = (file: string): string => folder + file
  let last = ''
  return {
    url,
    urlOf,
    async refresh(signal) {
      const text = await (await download(url.href, signal, 'no-cache')).text()
      if (text === last) return null
      const manifest = readManifest(text, url.href)
      last = text
      const readJson: ReadJson = async (file, abort) => JSON.parse(await (await fetchFile(urlOf(file), abort)).text())
      return createZoneGraph(manifest, readJson, onFailure)
    },
  }
}
