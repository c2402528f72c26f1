import type { ReactNode } from 'react'
import type { WorldApi } from 'seamwalk/react'
import { Sheet } from './sheet.tsx'

const CONTROLS = [
  ['Walk', 'WASD or arrows', 'Left stick', 'Drag on the left'],
  ['Run', 'Shift', 'Right trigger', 'Drag farther'],
  ['Jump', 'Space', 'A', 'Tap on the right'],
  ['Look', 'Drag; wheel to zoom', 'Right stick', 'Drag on the right'],
]

export function Help({ world, onClose }: { world: WorldApi; onClose(): void }): ReactNode {
  function forget(): void {
    world.state.clear()
    onClose()
  }
  return (
    <Sheet title="How to play" onClose={onClose}>
      <table>
        <thead>
          <tr>
            <td />
            <th>Keyboard</th>
            <th>Gamepad</th>
            <th>Touch</th>
          </tr>
        </thead>
        <tbody>
          {CONTROLS.map(([action, ...ways]) => (
            <tr key={action}>
              <th>{action}</th>
              {ways.map((way) => (
                <td key={way}>{way}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      <p>
        Walk up to people to hear them, and into things to take, kick or open them. M is the map, and I the inspector.
      </p>
      <button type="button" onClick={forget}>
        Forget what I found
      </button>
    </Sheet>
  )
}
