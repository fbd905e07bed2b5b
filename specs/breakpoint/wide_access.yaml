about: An access counts once if any part of it is watched.

events:
  stores: "mem:heap+22/2:w:u"

workload:
  - map: { name: heap, size: 1 page }
  - store: { region: heap+16, width: 8 }
  - store: { region: heap+16, width: 4 }
  - store: { region: heap+20, width: 4 }
  - store: { region: heap+24, width: 8 }

expect:
  - counter: stores
    is: { value: 2 }
