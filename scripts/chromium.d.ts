export const CHROMIUM_ARGS: string[]
export function findChromium(options?: { shell?: boolean }): Promise<string | undefined>
export const WEBGPU_ARGS: string[]
