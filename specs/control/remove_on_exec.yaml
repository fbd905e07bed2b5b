about: remove_on_exec permanently stops an event at its task's exec, and leaves other events running.
since: "5.13"

events:
  before: minor-faults:u
  removed: { event: minor-faults:u, remove_on_exec: true }
  also_removed: { event: page-faults:u, remove_on_exec: true, ring: { drain: manual } }
  after: minor-faults:u

workload:
  - map: { name: old, size: 3 pages }
  - touch: old
  - poll: { event: also_removed, name: alive }
  - exec: next
  - enable: removed
  - map: { name: new, size: 5 pages }
  - touch: new
  - poll: { event: also_removed, name: gone }

expect:
  - counter: { event: [removed, also_removed] }
    all: { value: 3 }
  - counter: { event: [before, after] }
    all: { value: ">= 8" }
  - { polls: alive, is: { hup: false } }
  - { polls: gone, is: { hup: true } }
