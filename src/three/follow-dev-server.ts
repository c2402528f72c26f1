/**
 * Follows a dev server: calls `onChange` after each bake, and shows the bake's faults over the page while the rest of
 * the world runs on. Only a dev server's manifest leads here, so a shipped app never loads this file.
 */
export function followDevServer(url: URL, onChange: () => void, signal: AbortSignal): void {
  if (signal.aborted) return
  const panel = document.createElement('pre')
  panel.role = 'alert'
  panel.className = 'seamwalk-faults'
  panel.style.cssText = `position:fixed;z-index:1001;inset:12px 12px auto;max-height:40vh;overflow:auto;margin:0;padding:12px 16px;
    white-space:pre-wrap;font:13px/1.5 ui-monospace,monospace;color:#ffe9e6;background:#3b1210ee;border-left:4px solid #ff6b5e;border-radius:6px`
  const events = new EventSource(url)
  events.addEventListener('message', ({ data }) => {
    const { faults }: { faults: string[] } = JSON.parse(data)
    panel.textContent = faults.join('\n')
    if (faults.length > 0) document.body.append(panel)
    else panel.remove()
    onChange()
  })
  signal.addEventListener('abort', () => {
    events.close()
    panel.remove()
  })
}
