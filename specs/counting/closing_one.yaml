about: Closing an event leaves the others of its kind counting, and a new one starts from zero.

events:
  first: minor-faults:u
  middle: minor-faults:u
  last: minor-faults:u
  late: minor-faults:u

workload:
  - map: { name: heap, size: 10 pages }
  - touch: { region: heap, size: 2 pages }
  - close: middle
  - touch: { region: heap, size: 5 pages }
  - close: first
  - open: [late]
  - touch: heap

expect:
  - { counter: middle, is: { value: 2 } }
  - { counter: first, is: { value: 5 } }
  - { counter: last, is: { value: 10 } }
  - { counter: late, is: { value: 5 } }
