about: A group of software events keeps counting when a hardware event joins it, and all the members then stop together.

events:
  # Moving the group to the hardware PMU puts each member back in the state that it was opened in.
  faults: { event: minor-faults:u, start: open, read: [group] }
  all_faults: { event: page-faults:u, group: faults }
  work: { event: instructions:u, group: faults }

setup:
  - map: { name: heap, size: 7 pages }

workload:
  - touch: { region: heap, size: 2 pages }
  - read: { event: faults, name: alone }
  - open: [work]
  - touch: { region: heap+2 pages, size: 3 pages }
  - spin: { loops: 2_000_000 }
  - disable: faults
  - read: { event: faults, name: joined }
  - touch: heap
  - spin: { loops: 2_000_000 }

expect:
  - reads: joined
    is: { values: [value: alone.values.0.value + 3, value: alone.values.1.value + 3, value: "> 0"] }
  - counter: faults
    is: { values.value: [joined.values.0.value, joined.values.1.value, joined.values.2.value] }

snapshot: none
