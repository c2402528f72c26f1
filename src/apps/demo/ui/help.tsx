import type { ReactNode } from 'react'
import { Sheet } from './sheet.tsx'

const CONTROLS = [
  { action: 'Walk', keyboard: 'WASD, or ↑ ↓', touch: 'Drag on the left', gamepad: 'Left stick' },
  { action: 'Run', keyboard: 'Shift', touch: 'Drag farther', gamepad: 'Right trigger' },
  { action: 'Jump', keyboard: 'Space', touch: 'Tap on the right', gamepad: 'A' },
  { action: 'Look', keyboard: 'Drag, or ← →; wheel to zoom', touch: 'Drag on the right', gamepad: 'Right stick' },
]

interface HelpProps {
  mayBeginAgain: boolean
  onBeginAgain(): void
  onClose(): void
}

export function Help({ mayBeginAgain, onBeginAgain, onClose }: HelpProps): ReactNode {
  return (
    <Sheet title="How to play" onClose={onClose}>
      <table>
        <thead>
          <tr>
            <td />
            <th className="for-keyboard">Keyboard</th>
            <th>Touch</th>
            <th>Gamepad</th>
          </tr>
        </thead>
        <tbody>
          {CONTROLS.map(({ action, keyboard, touch, gamepad }) => (
            <tr key={action}>
              <th>{action}</th>
              <td className="for-keyboard">{keyboard}</td>
              <td>{touch}</td>
              <td>{gamepad}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <p>
        Find the eight shells. Walk up to people to hear them, and into things to take, kick or open them.{' '}
        <span className="for-keyboard">M is the map, H this help, and I the inspector.</span>
      </p>
      {mayBeginAgain && (
        <button type="button" className="link" onClick={onBeginAgain}>
          Begin again…
        </button>
      )}
    </Sheet>
  )
}
