#!/usr/bin/env node
// This file is not built, so that npm can link it before the package's first build.
import '../dist/tools/cli/main.js'
