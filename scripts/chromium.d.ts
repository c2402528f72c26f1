export const CHROMIUM_ARGS: string[]
export function findChromium(options?: { shell?: boolean }): Promise<string | undefined>
