/**
 * Gives a page an emulated stereo headset, as `window.headset`. As on a Quest, the window has no frames during a
 * session: only the emulator's own go on.
 */
export async function addHeadset(page) {
  await page.addInitScript({ path: 'node_modules/iwer/build/iwer.min.js' })
  await page.addInitScript(() => {
    const { XRDevice, metaQuest3, P_SESSION } = window.IWER
    const headset = new XRDevice(metaQuest3, { stereoEnabled: true })
    headset.installRuntime({ forceInstall: true })
    window.headset = headset
    const request = window.requestAnimationFrame
    window.requestAnimationFrame = (callback) =>
      request((time) => {
        const session = headset.activeSession?.[P_SESSION]
        if (!session || callback === session.onDeviceFrame) callback(time)
        else window.requestAnimationFrame(callback)
      })
    window.headsetFrames = async (count) => {
      for (let i = 0; i < count; i++) await new Promise((done) => headset.activeSession.requestAnimationFrame(done))
    }
  })
}

/** Puts a controller's stick somewhere, and waits until the page has seen it. */
export const pushStick = (page, hand, x, y) =>
  page.evaluate(`headset.controllers.${hand}.updateAxes('thumbstick', ${x}, ${y}); headsetFrames(2)`)
