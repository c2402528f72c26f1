/** Markup. Whatever else is put into `html` is text, and is escaped. */
export class Markup {
  constructor(readonly source: string) {}
}
type HtmlContent = Markup | string | number | HtmlContent[]

function sourceOf(content: HtmlContent): string {
  if (content instanceof Markup) return content.source
  if (Array.isArray(content)) return content.map(sourceOf).join('')
  return String(content).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`)
}

export const html = (parts: TemplateStringsArray, ...contents: HtmlContent[]): Markup =>
  new Markup(String.raw({ raw: parts }, ...contents.map(sourceOf)))
