import { WebGPURenderer } from 'three/webgpu'

/** In a browser that has no WebGPU, it falls back to WebGL 2. */
export const createWebGpuRenderer = (canvas: HTMLCanvasElement, antialias: boolean): Promise<WebGPURenderer> =>
  new WebGPURenderer({ canvas, antialias }).init()
