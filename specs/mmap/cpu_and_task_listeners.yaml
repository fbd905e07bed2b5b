about: A CPU-wide event and a per-task event each get the record type that they asked for, whichever of them asked for MMAP2.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%2Fcore%3A+Restore+mmap+record+type+correctly"

matrix:
  new:
    on_cpu: { cpu: [mmap2], task: [], cpu_type: MMAP2, task_type: MMAP }
    on_task: { cpu: [], task: [mmap2], cpu_type: MMAP, task_type: MMAP2 }

setup:
  - migrate: 0

events:
  on_cpu: { event: dummy:u, track: [mmap, $new.cpu], target: { cpus: [0] }, sample: [identifier], sample_id_all: true }
  on_task: { event: dummy:u, track: [mmap, $new.task] }

workload:
  - map: { name: text, size: 2 pages, prot: rx, file: one }

expect:
  - { records: { event: on_cpu, task: main }, is: { type: $new.cpu_type, addr: text+0, filename: one, identifier: on_cpu } }
  - { records: on_task, is: { type: $new.task_type, addr: text+0, filename: one } }

snapshot: none
