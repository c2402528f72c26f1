import type { CompressedFormats } from '../../decode/payload.ts'

export type BlockFormat = 'astc' | 'etc1' | 'etc2' | 'dxt' | 'bptc' | 'pvrtc'

/** The formats that KTX2 may be transcoded to, among those that a GPU `has`. */
export function compressedFormatsAmong(has: (format: BlockFormat) => boolean): CompressedFormats {
  // Desktop drivers that also offer the mobile formats may only emulate them, slowly.
  const isMobile = !(has('dxt') && has('bptc'))
  return {
    astcSupported: isMobile && has('astc'),
    astcHDRSupported: false,
    etc1Supported: isMobile && has('etc1'),
    etc2Supported: isMobile && has('etc2'),
    dxtSupported: has('dxt'),
    bptcSupported: has('bptc'),
    pvrtcSupported: has('pvrtc'),
  }
}
