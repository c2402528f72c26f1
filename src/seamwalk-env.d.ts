// Written by Seamwalk's Vite plugin from the files in the zones folder. Commit it, and do not edit it.
declare module 'virtual:seamwalk' {
  const source: string
  export default source
}

interface SeamwalkZones {
  "beach": true
  "beacon": true
  "cave": true
  "cliffs": true
  "cove": true
  "fields": true
  "forest": true
  "harbour": true
  "inn": true
  "mountain": true
  "orchard": true
  "pasture": true
  "pines": true
  "river": true
  "ruins": true
  "stones": true
}

interface SeamwalkLayers {
  "beacon": true
}
