about: A software event's data source says "not available" in each of its parts.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=Add+PERF_MEM_LVLNUM_NA+to+PERF_MEM_NA"

events:
  faults: { event: minor-faults:u, period: 1, sample: [data_src] }

workload:
  - map: { name: heap, size: 1 page }
  - touch: heap
