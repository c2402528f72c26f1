import { type ReactNode, useEffect, useRef } from 'react'

export interface SheetProps {
  title: string
  /** The words on the button that closes it. */
  closeLabel?: string
  onClose(): void
  children: ReactNode
}

/** A modal panel, which Escape, its button or a tap outside closes. */
export function Sheet({ title, closeLabel = 'Close', onClose, children }: SheetProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null)
  /** A drag that selects text may end outside, and that is a click on the dialog too. */
  const wasPressedOutside = useRef(false)
  useEffect(() => dialog.current?.showModal(), [])
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Escape closes a modal dialog
    <dialog
      ref={dialog}
      className="sheet"
      aria-label={title}
      onClose={onClose}
      onPointerDown={({ target }) => {
        wasPressedOutside.current = target === dialog.current
      }}
      onClick={({ target }) => target === dialog.current && wasPressedOutside.current && onClose()}
    >
      {/* It fills the dialog, whose own events are then the backdrop's. It takes the focus, so a late jump presses no button. */}
      <div tabIndex={-1}>
        <header>
          <h2>{title}</h2>
          <button type="button" className="quiet" onClick={onClose}>
            {closeLabel}
          </button>
        </header>
        {children}
      </div>
    </dialog>
  )
}
