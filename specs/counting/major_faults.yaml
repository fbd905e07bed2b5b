about: A page that has to be read from disk counts as a major fault, and not as a minor one.

events:
  all: page-faults:u
  minor: minor-faults:u
  major: major-faults:u

workload:
  - map: { name: cold, size: 1 page, file: data, storage: disk, prot: r }
  - map: { name: heap, size: 3 pages }
  - load: cold
  - touch: heap

expect:
  - counter: major
    is: { value: 1 }
  - counter: minor
    is: { value: 3 }
  - counter: all
    is: { value: 4 }

snapshot: transcript
