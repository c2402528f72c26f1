import type { Host, Plugin, PluginContext } from '../../world/api/index.ts'
import { addToolbarButton } from '../toolbar/toolbar.ts'
import { downloadSession } from './headset.ts'
import { sessionEventsOf } from './session-events.ts'

export interface VrButtonOptions {
  /** Default: "Enter VR". */
  label?: string
  /** Default: "Leave VR". */
  leaveLabel?: string
}

/** A page that is embedded without the permission is refused an answer. */
const hasVr = async (): Promise<boolean> =>
  (await navigator.xr?.isSessionSupported('immersive-vr').catch(() => false)) ?? false

async function enter({ xr }: Host['renderer']): Promise<void> {
  const session = await (navigator.xr as XRSystem).requestSession('immersive-vr', {
    optionalFeatures: ['local-floor', 'hand-tracking'],
  })
  try {
    const type = await session.requestReferenceSpace('local-floor').then(
      () => 'local-floor' as const,
      () => 'local' as const,
    )
    xr.enabled = true
    xr.setReferenceSpaceType(type)
    await xr.setSession(session)
  } catch (error) {
    await session.end().catch(() => {})
    throw error
  }
}

function showButton({ host: { renderer }, reportFailure }: PluginContext, options: VrButtonOptions): () => void {
  const { label = 'Enter VR', leaveLabel = 'Leave VR' } = options
  const { xr } = renderer
  let isChanging = false

  async function onClick(): Promise<void> {
    if (isChanging) return
    isChanging = true
    await (xr.getSession()?.end() ?? enter(renderer)).catch(reportFailure)
    isChanging = false
  }

  const button = addToolbarButton(renderer.domElement, { label, onClick, order: 20 })
  function relabel(): void {
    button.element.textContent = xr.isPresenting ? leaveLabel : label
  }
  relabel()
  const events = sessionEventsOf(renderer)
  events.addEventListener('sessionstart', relabel)
  events.addEventListener('sessionend', relabel)
  return () => {
    events.removeEventListener('sessionstart', relabel)
    events.removeEventListener('sessionend', relabel)
    button.dispose()
  }
}

/** A button that enters and leaves VR. It is there only if the browser has `immersive-vr`, and the renderer can use it. */
export const vrButton = (options: VrButtonOptions = {}): Plugin => ({
  setup(context) {
    let remove = (): void => {}
    let isDisposed = false
    void Promise.all([hasVr(), context.supportsXr()]).then((answers) => {
      if (answers.includes(false) || isDisposed) return
      remove = showButton(context, options)
      // So that a session's first frame has it. If this fails, the session reports it.
      downloadSession().catch(() => {})
    })
    return {
      dispose() {
        isDisposed = true
        remove()
      },
    }
  },
})
