---
# List your runners under `hosts`. The first one that is ready is the canary. `perfspec_class` is a profile in ci/runners.
perfspec:
  hosts:
  # spr-1: { perfspec_class: sapphire-rapids }
  # spr-2: { perfspec_class: sapphire-rapids, ansible_user: ci }
