about: REFRESH is refused for an event that does not sample or is inherited, and does not enable it.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Limit+event+refresh+to+sampling+event"]

events:
  counting: { event: minor-faults:u, start: disabled }
  inherited: { event: minor-faults:u, period: 1, inherit: true, start: disabled }

workload:
  - map: { name: heap, size: 1 page }
  - refresh: { event: counting, fails: EINVAL }
  - refresh: { event: inherited, fails: EINVAL }
  - touch: heap

expect:
  - counter: {}
    all: { value: 0 }
