about: A BPF program gets an error, and no count, when it reads another task's event or a pinned event that is not running on its CPU.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=bpf%3A+fix+bpf_perf_event_read%28%29+helper"
hazardous_before: ["4.4"]

matrix:
  event:
    other_task: { keys: { target: { task: other } }, result: -22 } # EINVAL
    pinned_and_off: { keys: { pinned: true, start: disabled }, result: -16 } # EBUSY

setup:
  - thread: { name: other, steps: [await: done] }

events:
  out: { event: bpf-output, period: 1, sample: [raw], ring: 1 }
  counted: { <<: $event.keys, event: task-clock:u }
  faults: { event: minor-faults:u, period: 1, start: disabled, ring: 1 }

workload:
  - map: { name: heap, size: 1 page }
  - bpf: { name: reader, output: out, read: counted }
  - attach: { event: faults, bpf: reader }
  - enable: faults
  - store: heap
  - post: done

expect:
  - { samples: out, is: { raw.u64@0: 0, raw.u64@24: $event.result } }

known_bug:
  bug: bpf-read-helper-refused
  step: bpf
  errno: EINVAL
