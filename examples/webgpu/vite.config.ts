import { seamwalk } from 'seamwalk/vite'
import { defineConfig } from 'vite'

export default defineConfig({ plugins: [seamwalk({ types: false })] })
