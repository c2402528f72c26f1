import { FILES_FOLDER } from './manifest.ts'

/** The URL of a baked file. It has the manifest's query, which may be a signature that the host wants with each. */
export function fileUrlOf(manifestUrl: string, file: string): string {
  return new URL(`${FILES_FOLDER}/${file}${new URL(manifestUrl).search}`, manifestUrl).href
}

/** A URL as a message may show it: its query may be a signature. */
export const withoutQuery = (url: string): string => url.split('?')[0]

/** A URL of the same file that no cache has seen. Its query is not parsed, since a signature must stay as it is. */
export const retryUrlOf = (url: string, unique: number): string =>
  `${url}${url.includes('?') ? '&' : '?'}retry=${unique}`

export const fileNameOf = (url: string): string => withoutQuery(url).split('/').pop() as string
