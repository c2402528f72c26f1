/** What a browser tells of its device. Only Chromium tells its memory. */
export interface Device {
  memoryGB?: number
  isTouch: boolean
}

/** The budget of a world that names none. `check` assumes these too. */
export const DEFAULT_MEMORY_MB = { desktop: 512, phone: 256, small: 128 }

/** A phone's GPU shares its memory, and its browser ends a tab long before that is full. */
export function memoryMBFor({ memoryGB = Infinity, isTouch }: Device): number {
  if (memoryGB <= 2) return DEFAULT_MEMORY_MB.small
  return isTouch || memoryGB <= 4 ? DEFAULT_MEMORY_MB.phone : DEFAULT_MEMORY_MB.desktop
}
