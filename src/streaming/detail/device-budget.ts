/** What a browser reports about its device. Only Chromium reports memory. */
export interface Device {
  memoryGB?: number
  isTouch: boolean
}

/** The default memory budgets. `check` assumes these too. */
export const DEFAULT_MEMORY_MB = { desktop: 512, phone: 256, small: 128 }

/** A phone's GPU shares its memory, and its browser ends a tab long before that is full. */
export function memoryMBFor({ memoryGB = Infinity, isTouch }: Device): number {
  if (memoryGB <= 2) return DEFAULT_MEMORY_MB.small
  return isTouch || memoryGB <= 4 ? DEFAULT_MEMORY_MB.phone : DEFAULT_MEMORY_MB.desktop
}
