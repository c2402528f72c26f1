import type { Plugin } from '../../world/api/index.ts'
import { Address } from './address.ts'
import { readPoseLink } from './link.ts'
import { linkedStart } from './linked-start.ts'
import { type ShareLabels, ShareView } from './share-view.ts'

export interface ShareLinkOptions {
  /** False shows nothing. The address is still read, and follows the player. */
  button?: boolean
  /** In place of "Copy link", "Link copied" and "Copy this link". */
  labels?: Partial<ShareLabels>
}

const LABELS: ShareLabels = { copy: 'Copy link', copied: 'Link copied', copyByHand: 'Copy this link' }

/** Starts the player at the address's `at`, `yaw` and `pitch`, keeps those up to date, and has a button that copies the link. */
export const shareLink = ({ button = true, labels }: ShareLinkOptions = {}): Plugin => ({
  setup(context) {
    const { world, host } = context
    const address = new Address(context)
    const view = button && new ShareView(host.renderer.domElement, { ...LABELS, ...labels }, () => address.href())
    function onProblem(message: string): void {
      console.warn(message)
      if (view) view.say(message)
    }
    const removals = [address, linkedStart(context, readPoseLink(location.search), onProblem)].map(world.addPlugin)
    return {
      dispose() {
        for (const remove of removals) remove()
        if (view) view.dispose()
      },
    }
  },
})
