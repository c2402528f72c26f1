// Builds the program of release 0.1. Its own config imports the plugin as a default export, which no docs promised.
import react from '@vitejs/plugin-react'
import { type SeamwalkOptions, seamwalk } from 'seamwalk/vite'
import { defineConfig } from 'vite'

const options: SeamwalkOptions = { zones: '../zones', modes: '../modes', path: 'rebaked', types: 'seamwalk-env.d.ts' }

export default defineConfig({ plugins: [react(), seamwalk(options)], build: { chunkSizeWarningLimit: 4000 } })
