import { MANIFEST_FILE } from '../../format/manifest.ts'

/** `source` is the URL of a baked world's folder, or of its manifest. */
export function manifestUrlOf(source: string): string {
  const url = new URL(source, document.baseURI)
  if (!url.pathname.endsWith('.json')) url.pathname = url.pathname.replace(/\/?$/, `/${MANIFEST_FILE}`)
  return url.href
}
