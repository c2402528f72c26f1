/** Control characters, and those that reorder the text after them. */
const UNPRINTABLE = /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu

/**
 * One line for a terminal, in which no name can move the cursor, set a colour or begin another line. Such characters
 * are written as JSON writes them, so a line of JSON keeps its meaning.
 */
export const printable = (line: string): string =>
  line.replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)

/** The same, for a message of several lines. */
export const printableLines = (text: string): string => text.split(/\r?\n/).map(printable).join('\n')
