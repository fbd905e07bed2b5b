about: An access that two watchpoints cover counts once in each.
requires: [aarch64]

events:
  word: "mem:heap/8:w:u"
  half: "mem:heap/4:rw:u"

workload:
  - map: { name: heap, size: 1 page, populate: true }
  - store: { region: heap, times: 5 }
  - load: { region: heap, times: 2 }

expect:
  - { counter: word, is: { value: 5 } }
  - { counter: half, is: { value: 7 } }
