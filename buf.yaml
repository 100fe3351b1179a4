version: v2
modules:
  - path: proto
lint:
  use: [STANDARD]
breaking:
  use: [FILE]
  # Saved totals are a cache, and no part of the API.
  ignore: [proto/leitai/store]
