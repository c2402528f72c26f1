import { type ReactNode, useEffect, useState } from 'react'
import type { WorldApi } from 'seamwalk/react'
import type { Speech } from '../channels.ts'
import { refuseFocus, useKey } from './keys.ts'

const NOTICE_MS = 4000

/** One who walks off does not cut another short. */
const afterSpeech = (last: Speech, next: Speech): Speech =>
  next.lines.length > 0 || next.speaker === last.speaker ? next : last

/** What a villager says, a line at a time, and the latest notice for a while. */
export function Talk({ world, isListening }: { world: WorldApi; isListening: boolean }): ReactNode {
  const [{ speaker, lines }, setSpeech] = useState<Speech>({ speaker: '', lines: [] })
  const [notice, setNotice] = useState<{ text: string } | null>(null)
  useEffect(() => world.on('speech', (next) => setSpeech((last) => afterSpeech(last, next))), [world])
  useEffect(() => world.on('notice', setNotice), [world])
  useEffect(() => {
    const timer = notice ? setTimeout(() => setNotice(null), NOTICE_MS) : undefined
    return () => clearTimeout(timer)
  }, [notice])
  function next(): void {
    if (isListening) setSpeech({ speaker, lines: lines.slice(1) })
  }
  useKey('KeyE', next)
  return (
    <div className="talk" aria-live="polite">
      {isListening && lines.length > 0 && (
        <section className="speech" aria-label={speaker}>
          <strong>{speaker}</strong>
          <p>{lines[0]}</p>
          <button type="button" onClick={next} onMouseDown={refuseFocus}>
            {lines.length > 1 ? 'More' : 'Goodbye'} <kbd className="for-keyboard">E</kbd>
          </button>
        </section>
      )}
      {notice && <p className="chip notice">{notice.text}</p>}
    </div>
  )
}
