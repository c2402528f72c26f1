/** The baked files that are kept between visits, for those that an element loads, such as music. Neither method rejects. */
export interface WorldCache {
  /** The kept copy of one of the open world's files, by its URL. */
  get(url: string): Promise<Blob | undefined>
  /** Fetches one of those and keeps it, unless it is kept already or nothing is kept. Any other URL is ignored. */
  add(url: string): Promise<void>
}
