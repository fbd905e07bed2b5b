about: An attached BPF program survives the close of its descriptor and a child's exit, and is unloaded when its event is closed.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=bpf%3A+restore+the+ebpf+program+ID+for+BPF_AUDIT_UNLOAD+and+PERF_BPF_EVENT_PROG_UNLOAD"
keep_contexts: true

setup:
  - migrate: 0

events:
  faults: { event: minor-faults:u, period: 1, sample: [addr], inherit: true, target: { task: main, cpus: [0] } }
  programs: { event: dummy:u, track: [bpf_event] }

workload:
  - map: { name: heap, size: 4 pages }
  - bpf: { name: verdict, within: heap+3 pages }
  - attach: { event: faults, bpf: verdict }
  - unload: verdict
  - thread: { name: child, steps: [touch: { region: heap, size: 2 pages }] }
  - wait: child
  - touch: heap+2 pages

expect:
  - { samples: faults, is: { addr: heap+3 pages } }
  - { records: programs, is: { bpf_type: 1, id: verdict.id } }
