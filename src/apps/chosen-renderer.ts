/** Which of three's renderers the viewer and the demo draw with. */
export const RENDERER = new URLSearchParams(location.search).get('renderer') === 'webgpu' ? 'webgpu' : 'webgl'
