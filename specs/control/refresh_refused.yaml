about: REFRESH is refused for an event that does not sample or is inherited, and does not enable it.

events:
  counting: { event: minor-faults:u, start: disabled }
  inherited: { event: minor-faults:u, period: 1, inherit: true, start: disabled }

workload:
  - map: { name: heap, size: 4K }
  - refresh: { event: counting, fails: EINVAL }
  - refresh: { event: inherited, fails: EINVAL }
  - touch: heap

expect:
  - counter: {}
    all: { value: 0 }
