# The specs in this folder are checked by their expectations alone, unless a spec asks for a snapshot.
defaults:
  snapshot: none
