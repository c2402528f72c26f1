/** What an object's custom properties say to a visitor. */
export interface NoteContent {
  title: string
  text: string
  /** An `http`, `https` or `mailto` URL. */
  link: string | null
}

const SAFE_PROTOCOLS = ['http:', 'https:', 'mailto:']

const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value).trim() : ''

function linkOf(value: unknown): string | null {
  try {
    const { protocol, href } = new URL(textOf(value))
    return SAFE_PROTOCOLS.includes(protocol) ? href : null
  } catch {
    return null
  }
}

/** Null for an object with no title. */
export function noteOf({ title, text, link }: Record<string, unknown>): NoteContent | null {
  return textOf(title) ? { title: textOf(title), text: textOf(text), link: linkOf(link) } : null
}
