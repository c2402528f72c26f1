import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DEFAULT_SITE, type Site } from '../../format/site.ts'
import { html, type Markup } from '../markup.ts'
import { PAGE, pathOfBaked, VIEWER } from './viewer.ts'

/** A folder's address may have been typed without its last slash. */
function addressOf(url: string): string {
  const address = new URL(url)
  if (!/(\/|\.html?)$/.test(address.pathname)) address.pathname += '/'
  return address.href
}

/** Each has `data-site`, by which a page under `dev` replaces them after an edit. */
function headTagsOf({ title, description, language, url, icon, picture }: Site): Markup[] {
  const address = url && addressOf(url)
  const local = (file: string): string => `./${pathOfBaked(file)}`
  const image = picture && (address ? new URL(local(picture), address).href : local(picture))
  const named = {
    description,
    'twitter:card': image ? 'summary_large_image' : title && 'summary',
    'twitter:title': title,
    'twitter:description': description,
    'twitter:image': image,
  }
  const region = language && new Intl.Locale(language).region
  const openGraph = {
    'og:type': (title ?? image) && 'website',
    'og:title': title,
    'og:description': description,
    'og:url': address,
    'og:image': image,
    'og:locale': region && `${new Intl.Locale(language).language}_${region}`,
  }
  const metaTags = (attribute: string, values: Record<string, string | undefined>): Markup[] =>
    Object.entries(values).flatMap(([key, value]) =>
      value ? html`<meta data-site ${attribute}="${key}" content="${value}" />` : [],
    )
  return [
    html`<title>${title ?? 'Seamwalk'}</title>`,
    html`<link data-site rel="icon" href="${icon ? local(icon) : './icon.svg'}" />`,
    ...(icon ? [html`<link data-site rel="apple-touch-icon" href="${local(icon)}" />`] : []),
    ...metaTags('name', named),
    ...metaTags('property', openGraph),
  ]
}

/** The viewer's page for a site. The viewer reads `data` from its root element, before the manifest has come. */
export function pageOf(
  site: Site = DEFAULT_SITE,
  data: Record<string, string> = {},
  template: string = readFileSync(join(VIEWER, PAGE), 'utf8'),
): string {
  const attributes = Object.entries({ view: site.view, ...data }).map(([key, value]) => html` data-${key}="${value}"`)
  const root = html`<html lang="${site.language ?? 'en'}"${attributes}>`
  const tags = headTagsOf(site).map(({ source }) => source)
  // Functions, since `$&` in a title would otherwise be a pattern.
  return template
    .replace(/<html[^>]*>/, () => root.source)
    .replace(/<title>.*<\/title>\s*<link rel="icon"[^>]*>/, () => tags.join('\n    '))
}
