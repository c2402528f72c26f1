/** How a world presents itself: the `site` of its world.json. Images are baked files. */
export interface Site {
  title?: string
  description?: string
  /** A BCP 47 tag. */
  language?: string
  /** Where it is published. */
  url?: string
  /** What the viewer shows: a third-person game, or a first-person tour. */
  view: 'game' | 'tour'
  logo?: string
  /** The logo on a square. */
  icon?: string
  /** For link previews. */
  picture?: string
}

export const DEFAULT_SITE: Site = { view: 'game' }

export const imagesOf = ({ logo, icon, picture }: Site): string[] => [logo ?? [], icon ?? [], picture ?? []].flat()
