import { defineConfig } from '@playwright/test'
import { CHROMIUM_ARGS, findChromium } from './scripts/chromium.js'

export default defineConfig({
  testDir: 'e2e',
  testMatch: '*.spec.ts',
  // The software renderer takes every core that it finds, but one test can bake while the other draws.
  workers: 2,
  timeout: 300_000,
  expect: { timeout: 60_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    viewport: { width: 320, height: 180 },
    launchOptions: { executablePath: await findChromium(), args: CHROMIUM_ARGS },
  },
})
