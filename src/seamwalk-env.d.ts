// Written by Seamwalk's Vite plugin from the files in the zones folder. Commit it, and do not edit it.
declare module 'virtual:seamwalk' {
  const source: string
  export default source
}

interface SeamwalkZones {
  "farm": true
  "foothills": true
  "grove": true
  "heath": true
  "meadow": true
  "mountain": true
  "pines": true
  "stones": true
  "tower": true
}
