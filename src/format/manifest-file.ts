import { FORMAT_VERSION, type Manifest } from './manifest.ts'
import { hashOf } from './names.ts'

/** Which of `slots` directory files holds `id`. `slotsAbove` is the product of the counts of slots that led to those. */
export const directorySlot = (id: string, slots: number, slotsAbove: number): number =>
  Math.floor(hashOf(id) / slotsAbove) % slots

/** Tells one bake from another, since the manifest names all else by content. */
export const buildOf = (manifest: Manifest): string =>
  hashOf(JSON.stringify({ ...manifest, live: undefined })).toString(16)

/** The manifest as it is served. Unlike the other files it is not named by its hash, so it carries a checksum. */
export const writeManifest = (manifest: Manifest): string =>
  JSON.stringify({ ...manifest, checksum: hashOf(JSON.stringify(manifest)) })

/** Reads what `writeManifest` wrote, if it is whole and of a format that this release knows. */
export function readManifest(text: string, url: string): Manifest {
  // Dev servers and captive portals answer a missing file with a page.
  if (!/^\s*\{\s*"seamwalk"/.test(text))
    throw new Error(`${url} is not a baked world. Point at the folder that \`seamwalk bake\` wrote.`)
  const damaged = `${url} is damaged or was edited. Bake and upload it again.`
  let json: Manifest & { checksum?: number }
  try {
    json = JSON.parse(text)
  } catch (cause) {
    throw new Error(damaged, { cause })
  }
  const { checksum, ...manifest } = json
  if (![1, 2, FORMAT_VERSION].includes(manifest.seamwalk)) {
    throw new Error(
      `${url} was baked in format ${manifest.seamwalk}, and this Seamwalk reads formats 1 to ${FORMAT_VERSION}. Update Seamwalk.`,
    )
  }
  if (checksum !== hashOf(JSON.stringify(manifest))) throw new Error(damaged)
  return manifest
}
