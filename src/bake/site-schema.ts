import { z } from 'zod'

function isLanguageTag(text: string): boolean {
  try {
    // The standard also allows 5 to 8 letters, which no language has, but "German" would pass for.
    return new Intl.Locale(text).language.length <= 3
  } catch {
    return false
  }
}

/** A visitor's address has none of these parts, and a password must not be published. */
function isPageAddress(text: string): boolean {
  if (!URL.canParse(text)) return false
  const { protocol, username, password, search, hash } = new URL(text)
  return /^https?:$/.test(protocol) && !(username || password || search || hash)
}

const text = z.string().trim().min(1, 'expected some text')

export const siteSchema = z
  .strictObject({
    title: text.optional().describe("The page's title."),
    description: text.optional().describe('A sentence or two, for link previews and search engines.'),
    language: z
      .string()
      .refine(isLanguageTag, 'expected a language tag such as "en" or "pt-BR"')
      .optional()
      .describe('That of the title and the description. Default: "en".'),
    url: z
      .string()
      .refine(isPageAddress, 'expected an address such as "https://example.org/tour/", with no query or password')
      .optional()
      .describe('Where the site is published. Most link previews show the picture only with it.'),
    view: z
      .enum(['game', 'tour'])
      .default('game')
      .describe('A tour is in first person, with no avatar and no jumping.'),
    logo: text
      .optional()
      .describe("An image, relative to world.json. It is shown in a corner, and is the page's icon."),
    picture: text.optional().describe('An image for link previews, relative to world.json. 1200 × 630 suits most.'),
  })
  .describe('How the world presents itself, in the viewer and in link previews.')
