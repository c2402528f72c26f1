/** After this many failures in a row, a failure counts as lasting and is shown. Retries go on regardless. */
export const LASTING_FAILURES = 3

/** Seconds to wait after the nth failure in a row. */
export const backOff = (failures: number): number => Math.min(0.5 * 2 ** (failures - 1), 15)

export const asError = (thrown: unknown): Error => (thrown instanceof Error ? thrown : new Error(String(thrown)))
