about: Each second-level topdown metric is a part of the one above it.
since: "5.12"

events:
  slots: "slots:u"
  retiring: { event: "topdown-retiring:u", group: slots }
  heavy: { event: "topdown-heavy-ops:u", group: slots }
  backend: { event: "topdown-be-bound:u", group: slots }
  memory: { event: "topdown-mem-bound:u", group: slots }

setup:
  - map: { name: heap, size: 2048 pages, populate: true }

workload:
  - chase: { region: heap, loops: 300_000 }

expect:
  - counter: heavy
    is: { value: "< retiring.value" }
  - counter: memory
    is: { value: { all_of: ["> 0", "<= backend.value + 1% * slots.value"] } }

snapshot: none
