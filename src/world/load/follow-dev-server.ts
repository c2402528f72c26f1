const PANEL_STYLE = `position:fixed;z-index:1001;inset:12px 12px auto;max-height:40vh;overflow:auto;margin:0;padding:12px 16px;
  white-space:pre-wrap;font:13px/1.5 ui-monospace,monospace;color:#fff4ec;border-radius:6px;border-left:4px solid`
const COLOURS = { fault: ['#3b1210ee', '#ff6b5e'], notice: ['#3a2c0cee', '#f2b63c'] }
const STOPPED = 'The dev server has stopped. What has loaded stays, and the page goes on when the server is back.'
const RECONNECT_MS = 1000

/**
 * Follows a dev server: calls `onChange` after each bake, and shows the bake's faults over the page while the rest of
 * the world runs on. Only a dev server's manifest leads here, so a shipped app never loads this file.
 */
export function followDevServer(url: URL, onChange: () => void, signal: AbortSignal): void {
  if (signal.aborted) return
  const panel = document.createElement('pre')
  const dismissed = new Set<string>()
  const dismiss = Object.assign(document.createElement('button'), { type: 'button', textContent: 'Dismiss' })
  let events: EventSource
  let timer: ReturnType<typeof setTimeout> | undefined
  panel.role = 'alert'
  panel.className = 'seamwalk-faults'
  panel.style.cssText = PANEL_STYLE
  dismiss.style.cssText = 'display:block;margin-top:8px;font:inherit;cursor:pointer'

  /** A fault stays until it is fixed. A notice may be about a file that is meant to be there. */
  function show(faults: string[], allNotices: string[]): void {
    const notices = allNotices.filter((notice) => !dismissed.has(notice))
    const [background, borderColor] = faults.length > 0 ? COLOURS.fault : COLOURS.notice
    Object.assign(panel.style, { background, borderColor })
    panel.textContent = [...faults, ...notices].join('\n')
    dismiss.onclick = () => {
      for (const notice of notices) dismissed.add(notice)
      show(faults, [])
    }
    if (notices.length > 0) panel.append(dismiss)
    if (panel.textContent) document.body.append(panel)
    else panel.remove()
  }

  function connect(): void {
    events = new EventSource(url)
    events.addEventListener('message', ({ data }) => {
      const { faults, notices = [] }: { faults: string[]; notices?: string[] } = JSON.parse(data)
      show(faults, notices)
      onChange()
    })
    // A browser tries again by itself, but gives up for good once a proxy has answered with an error.
    events.addEventListener('error', () => {
      events.close()
      if (panel.textContent !== STOPPED) show([STOPPED], [])
      timer = setTimeout(connect, RECONNECT_MS)
    })
  }

  connect()
  signal.addEventListener('abort', () => {
    clearTimeout(timer)
    events.close()
    panel.remove()
  })
}
