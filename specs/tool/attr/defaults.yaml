defaults:
  snapshot: none
