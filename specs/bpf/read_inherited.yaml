about: An inherited event cannot be put in a map, since a program could not add up its children.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=bpf%3A+fix+bpf_perf_event_read%28%29+helper"
hazardous_before: ["4.4"]

events:
  out: { event: bpf-output, period: 1, sample: [raw], ring: 1 }
  counted: { event: minor-faults:u, inherit: true }

workload:
  - bpf: { name: reader, output: out, read: counted, fails: EOPNOTSUPP }
