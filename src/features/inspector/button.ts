import type { Plugin } from '../../world/api/index.ts'
import { addStyles, element } from '../dom.ts'

const STYLE = `
:where(.seamwalk-inspector-button){position:fixed;z-index:996;top:12px;right:12px;min-height:44px;padding:0 12px;border:0;border-radius:8px;
  font:13px system-ui,sans-serif;color:#eef3f6;background:#14202bb3;cursor:pointer}`

/** Shows the button that opens the inspector, for as long as the plugin is there. */
export function inspectorButton(onOpen: () => void): Plugin {
  return {
    setup() {
      const className = 'seamwalk-inspector-button'
      const button = element('button', { type: 'button', className, onclick: onOpen }, 'Inspector')
      const removeStyles = addStyles(STYLE)
      document.body.append(button)
      return {
        dispose() {
          button.remove()
          removeStyles()
        },
      }
    },
  }
}
