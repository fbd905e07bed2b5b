about: An event lives on in a child's copy of its descriptor after its opener has closed its own.

events:
  faults: minor-faults:u

workload:
  - map: { name: heap, size: 4 pages }
  - fork: { name: child, files: copy, steps: [await: closed, read: { event: faults, name: late }] }
  - dup: faults
  - touch: { region: heap, size: 1 page }
  - close: faults
  - touch: heap
  - post: closed

expect:
  - counter: faults
    name: at_close
  - reads: late
    is: { value: ">= at_close.first.value + 3" }
