about: An inherited event may use the group read format, even if it samples fields other than its counter value.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Correct+event+creation+with+PERF_FORMAT_GROUP"]

events:
  counting: { event: minor-faults:u, inherit: true, read: [group] }
  sampling: { event: minor-faults:u, inherit: true, read: [group], period: 1, sample: [ip] }
  sampled_read: { event: dummy:u, inherit: true, read: [group], period: 1, sample: [read], fails: EINVAL }
  sampled_single_read: { event: dummy:u, inherit: true, period: 1, sample: [read], fails: EINVAL }

workload:
  - map: { name: heap, size: 2 pages }
  - fork: { name: child, steps: [touch: heap] }

expect:
  - { counter: { event: [counting, sampling] }, all: { values.value: [2] } }
