packages:
  - apps/*
  - packages/*
  - e2e

allowBuilds:
  # Its binary comes as an optional dependency, so the install script has nothing to do.
  esbuild: false

overrides:
  # Later versions ask for Node 22.
  knip>strip-json-comments: 5.0.3
