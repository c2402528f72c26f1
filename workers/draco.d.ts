/** Draco's decoder, which `scripts/build-package.ts` puts inside the worker, so that a bundler has one file to find. */
declare module 'virtual:draco' {
  export const gzippedWasm: string
  export function createDecoderModule(options: { wasmBinary: ArrayBuffer }): Promise<import('draco3d').DecoderModule>
}
