import type { ZoneEntry } from './manifest.ts'

/** A size for people to read: in MB, or below one of those in KB. */
export function formatBytes(bytes: number): string {
  const kilobytes = bytes / 2 ** 10
  if (kilobytes >= 1000) return `${Number((bytes / 2 ** 20).toPrecision(3))} MB`
  return `${kilobytes < 10 ? Math.ceil(kilobytes * 10) / 10 : Math.round(kilobytes)} KB`
}

/** A zone's id, less what the cells of a split file have in common: `@2_-1` for `town@2_-1`. */
export const shortIdOf = ({ id, source }: Pick<ZoneEntry, 'id' | 'source'>): string =>
  id.startsWith(`${source}@`) ? id.slice(source.length) : id
