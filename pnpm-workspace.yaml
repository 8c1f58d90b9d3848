packages:
  - packages/*
  - apps/*

# A fresh clone needs no install step of its own.
verifyDepsBeforeRun: install

# These ship their binaries, so their install scripts have nothing to do.
ignoredBuiltDependencies:
  - "@photostructure/sqlite"
  - esbuild
  - pnpm
