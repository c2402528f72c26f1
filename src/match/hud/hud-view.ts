import { addStyles, element } from '../../features/dom.ts'
import { type GameStatus, NO_GAME } from '../client/status.ts'
import { DEFAULT_NAME } from '../game.ts'
import type { MatchView, PlayerView } from '../rules/view.ts'
import { type Announcement, announcementOf } from './announcement.ts'

const STYLE = `
:where(.seamwalk-match){position:fixed;inset:12px;z-index:997;display:flex;flex-direction:column;align-items:center;gap:8px;
  font:500 15px/1.4 system-ui,sans-serif;text-align:center;overflow-wrap:anywhere;color:#fff;pointer-events:none}
:where(.seamwalk-match > *){max-width:min(100%,560px);box-sizing:border-box;margin:0;padding:6px 14px;border-radius:12px;background:#14202bcc}
:where(.seamwalk-match) > :empty{display:none}
:where(.seamwalk-match ul){display:flex;flex-wrap:wrap;justify-content:center;gap:2px 16px;list-style:none}
:where(.seamwalk-match li[style]){border-bottom:3px solid var(--team)}
:where(.seamwalk-match li[aria-current=true]){padding:0 8px;border-radius:6px 6px 0 0;color:#14202b;background:#fff}
:where(.seamwalk-match b){font-variant-numeric:tabular-nums}
:where(.seamwalk-match section){margin-top:9vh;padding:14px 28px}
:where(.seamwalk-match section > *){margin:2px 0}
:where(.seamwalk-match h2){font-size:28px;line-height:1.2}
:where(.seamwalk-match[data-phase=countdown] h2){font-size:64px}
:where(.seamwalk-match nav){display:flex;flex-wrap:wrap;justify-content:center;gap:6px;padding:6px}
:where(.seamwalk-match button){padding:4px 12px;border:0;border-radius:8px;font:inherit;color:#14202b;background:#f2a03c;pointer-events:auto;cursor:pointer}`

const NOTICE_MS = 6000
const LATE_INTRO_MS = 6000

const clockOf = (seconds: number): string => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`

function scoresOf(match: MatchView, self: PlayerView): HTMLElement[] {
  const items = match.teams.map(({ name, colour, score, wins }) => {
    const isOwn = name === self.team
    const stars = match.rounds > 1 ? '★'.repeat(wins) : ''
    const you = isOwn && name !== DEFAULT_NAME ? ' (you)' : ''
    const item = element('li', {}, element('bdi', {}, name), ' ', element('b', {}, String(score)), ` ${stars}${you}`)
    item.style.setProperty('--team', colour)
    item.setAttribute('aria-current', String(isOwn))
    return item
  })
  if (match.phase !== 'playing' || match.secondsLeft === null) return items
  return [...items, element('li', {}, element('b', {}, clockOf(match.secondsLeft)))]
}

function linesOf(announcement: Announcement | null): HTMLElement[] {
  if (!announcement) return []
  const lines = announcement.lines.filter(Boolean).map((line) => element('p', {}, line))
  return announcement.heading ? [element('h2', {}, announcement.heading), ...lines] : lines
}

function connectionTextOf({ connection, error }: GameStatus): string | undefined {
  if (connection === 'connecting') return 'Connecting…'
  if (connection === 'reconnecting') return 'Reconnecting…'
  return connection === 'closed' ? error?.message : undefined
}

function menuItemsOf({ match, canEndMatch }: GameStatus): MatchView['modes'] {
  if (match?.phase === 'lobby') return match.modes
  return canEndMatch ? [{ name: 'lobby', title: 'End the match' }] : []
}

/** Keeps the children that have not changed, so that a click is not lost and a screen reader does not repeat itself. */
function setChildren(parent: HTMLElement, children: readonly Node[]): void {
  const old = [...parent.childNodes]
  for (const [i, child] of children.entries()) {
    if (!old[i]) parent.append(child)
    else if (!old[i].isEqualNode(child)) old[i].replaceWith(child)
  }
  for (const extra of old.slice(children.length)) extra.remove()
}

const textOf = (text: string | null | undefined): Node[] => (text ? [document.createTextNode(text)] : [])

/** Fills an element that is in the page with a game's goal, countdown, score and result. */
export class HudView {
  readonly #root: HTMLElement
  readonly #hasMenu: boolean
  readonly #scores = element('ul')
  readonly #menu = element('nav')
  readonly #hint = element('div')
  readonly #alert = element('div')
  readonly #announcement = element('section')
  readonly #removeStyles: () => void
  #status = NO_GAME
  #noticeSerial = 0
  #isLoadingLate = false
  /** Each is set for as long as its message shows. */
  readonly #timers = new Map<'notice' | 'lateIntro', ReturnType<typeof setTimeout>>()

  constructor(root: HTMLElement, hasMenu: boolean) {
    this.#root = root
    this.#hasMenu = hasMenu
    const tree = root.getRootNode()
    this.#removeStyles = addStyles(STYLE, tree instanceof ShadowRoot ? tree : document)
    this.#scores.setAttribute('aria-label', 'Scores')
    this.#alert.setAttribute('role', 'alert')
    this.#announcement.setAttribute('aria-live', 'polite')
    root.append(this.#menu, this.#hint, this.#announcement)
  }

  show(status: GameStatus): void {
    const { match, self } = status
    this.#status = status
    const serial = match?.notice?.serial ?? 0
    if (serial !== this.#noticeSerial) this.#showForAWhile('notice', NOTICE_MS)
    this.#noticeSerial = serial
    // A player who spawns in a round that began without them has missed its intro.
    const isLoadingLate = (match?.phase === 'countdown' || match?.phase === 'playing') && self?.status === 'loading'
    if (this.#isLoadingLate && !isLoadingLate) this.#showForAWhile('lateIntro', LATE_INTRO_MS)
    this.#isLoadingLate = isLoadingLate
    this.#draw()
  }

  dispose(): void {
    for (const timer of this.#timers.values()) clearTimeout(timer)
    this.#removeStyles()
    this.#root.replaceChildren()
  }

  #showForAWhile(message: 'notice' | 'lateIntro', milliseconds: number): void {
    clearTimeout(this.#timers.get(message))
    const timer = setTimeout(() => {
      this.#timers.delete(message)
      this.#draw()
    }, milliseconds)
    this.#timers.set(message, timer)
  }

  #buttonOf({ name, title }: MatchView['modes'][number]): HTMLElement {
    // A refusal is shown as a notice. The button must not take the focus, or the next jump would click it.
    const onclick = (): void => void this.#status.start(name).catch(() => {})
    const onmousedown = (event: MouseEvent): void => event.preventDefault()
    return element('button', { type: 'button', value: name, onclick, onmousedown }, title)
  }

  #draw(): void {
    const status = this.#status
    const { match, self } = status
    if (match) this.#root.dataset.phase = match.phase
    else delete this.#root.dataset.phase

    const hasScores = match && self && match.phase !== 'lobby'
    setChildren(this.#scores, hasScores ? scoresOf(match, self) : [])
    if (!hasScores) this.#scores.remove()
    else if (!this.#scores.parentNode) this.#menu.before(this.#scores)

    const alertText = connectionTextOf(status) ?? (this.#timers.has('notice') ? match?.notice?.text : undefined)
    setChildren(this.#alert, textOf(alertText))
    if (!alertText) this.#alert.remove()
    else if (!this.#alert.parentNode) this.#hint.after(this.#alert)

    // Without the server, a countdown or a hint would stand still, and a button would do nothing.
    const isLive = status.connection !== 'reconnecting'
    const hasMissedIntro = this.#timers.has('lateIntro') && !this.#isLoadingLate
    const menuItems = isLive && this.#hasMenu ? menuItemsOf(status) : []
    setChildren(
      this.#menu,
      menuItems.map((item) => this.#buttonOf(item)),
    )
    setChildren(this.#hint, textOf(isLive ? match?.hint : null))
    setChildren(
      this.#announcement,
      linesOf(isLive && match && self ? announcementOf(match, self, hasMissedIntro) : null),
    )
  }
}
