import { seamwalk } from 'seamwalk/vite'
import { defineConfig } from 'vite'

export default defineConfig({
  base: './',
  // The demo's island.
  plugins: [seamwalk({ zones: '../../zones', types: false })],
  build: { chunkSizeWarningLimit: 4000, rolldownOptions: { input: ['index.html', 'walk.html'] } },
})
