import react from '@vitejs/plugin-react'
import { seamwalk } from 'seamwalk/vite'
import { defineConfig } from 'vite'

/** The demo. It runs on the built package, as an app would. */
export default defineConfig({
  base: './',
  plugins: [react(), seamwalk()],
  build: { outDir: 'site', chunkSizeWarningLimit: 4000 },
})
