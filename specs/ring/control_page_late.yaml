about: A ring that is mapped after its event has counted starts with that count and those times in its control page.

events:
  faults: { event: minor-faults:u, read: [time_enabled, time_running], ring: none }

workload:
  - map: { name: heap, size: 5 pages }
  - touch: heap
  - disable: faults
  - map: { name: mapping, event: faults, size: 1 page }
  - read_page: { region: mapping, name: direct }

expect:
  # Where the page offers a clock, a reading adds the time since the page was written.
  - reads: direct
    is: { value: 5, time_enabled: ">= faults.time_enabled", time_running: ">= faults.time_running" }

snapshot: none
