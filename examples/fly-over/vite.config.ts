import react from '@vitejs/plugin-react'
import { seamwalk } from 'seamwalk/vite'
import { defineConfig } from 'vite'

export default defineConfig({ plugins: [react(), seamwalk({ zones: '../../zones', types: false })] })
