// A site's images are encoded again, which leaves out their metadata and any script in an SVG.
import sharp, { type Sharp } from 'sharp'
import type { Site } from '../format/site.ts'
import { BakeError } from './bake-error.ts'
import type { FileStore } from './file-store.ts'
import { stripped } from './image/strip.ts'
import { readMediaFile } from './media.ts'
import type { WorldSettings } from './settings.ts'
import type { SourceFile } from './sources.ts'

export interface BakedSite {
  site?: Site
  /** The paths that were read. */
  inputs: string[]
}

interface Rendition {
  extension: 'png' | 'jpg'
  /** `isVector` images lose nothing when they are enlarged. */
  render(image: Sharp, isVector: boolean): Sharp
}

const IMAGES = ['avif', 'jpeg', 'jpg', 'png', 'svg', 'webp']

const LOGO: Rendition = {
  extension: 'png',
  render: (image, isVector) => image.resize(768, 192, { fit: 'inside', withoutEnlargement: !isVector }).png(),
}
const ICON: Rendition = {
  extension: 'png',
  render: (image) => image.resize(192, 192, { fit: 'contain', background: '#0000' }).png(),
}
/** Every service that makes previews reads JPEG, and some refuse a large file. */
const PICTURE: Rendition = {
  extension: 'jpg',
  render: (image, isVector) =>
    image
      .resize(1200, 1200, { fit: 'inside', withoutEnlargement: !isVector })
      .flatten({ background: '#fff' })
      .jpeg({ quality: 82 }),
}

/** Stores the images that the `site` of world.json names. */
export async function bakeSite(
  { site }: WorldSettings,
  origin: SourceFile | null,
  store: FileStore,
): Promise<BakedSite> {
  const inputs: string[] = []
  if (!site || !origin) return { inputs }

  const add = async (name: string | undefined, { extension, render }: Rendition): Promise<string | undefined> => {
    if (name === undefined) return undefined
    const source = readMediaFile(name, IMAGES, origin)
    inputs.push(source.path)
    const bytes = await render(sharp(source.bytes, { autoOrient: true, failOn: 'error' }), source.extension === 'svg')
      .toBuffer()
      .catch((cause: Error) => {
        const reason = cause.message.split('\n')[0]
        throw new BakeError(`${origin.label}: "${name}" cannot be read as an image (${reason}). Save it again.`, {
          cause,
        })
      })
    return store.put(stripped(bytes, extension) as Buffer, extension)
  }

  const logo = await add(site.logo, LOGO)
  const icon = await add(site.logo, ICON)
  const picture = await add(site.picture, PICTURE)
  return { site: { ...site, logo, icon, picture }, inputs }
}
