import source from 'virtual:seamwalk'
import type { ReactNode } from 'react'
import type { WorldApi } from 'seamwalk/react'
import { SHELLS } from '../progress.ts'
import { useProgress } from '../use-progress.ts'
import { Sheet } from './sheet.tsx'

/** Asks before it erases the save, and then takes the player back to the start. */
export function BeginAgain({ world, onClose }: { world: WorldApi; onClose(): void }): ReactNode {
  const { shells, mushrooms } = useProgress(world)
  async function erase(): Promise<void> {
    onClose()
    // Leave first, or a shell at the player's feet would be found again at once. The overlay shows a failure.
    const result = await world.open(source).catch(() => null)
    if (result !== 'arrived') return
    world.state.clear()
    world.emit('notice', { text: 'The shells are back where they were lost.' })
  }
  return (
    <Sheet title="Begin again?" closeLabel="Cancel" onClose={onClose}>
      <p>
        This erases all that you have found, and cannot be undone. Shells: {shells.length} of {SHELLS}. Mushrooms:{' '}
        {mushrooms}.
      </p>
      {/* A double click on the button that led here must not answer too. */}
      <button type="button" className="danger" onClick={({ detail }) => detail < 2 && erase()}>
        Erase and begin again
      </button>
    </Sheet>
  )
}
