about: A reader inside a pid namespace gets that namespace's ids in the body and the trailer of each record that has them.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_counter%3A+Use+PID+namespaces+properly"

matrix:
  way: { inherited: { inherit: true }, cpu_wide: { target: { cpus: [0] } } }

# Some kernels leak sample fields between events on the same fault, so a CPU-wide sampler could disturb other cases.
alone: true

definitions:
  - &side { <<: $way, event: dummy:u, sample: [tid], sample_id_all: true }
  - &ids { pid: 2, tid: 3, sample_id: { pid: 2, tid: 3 } }

setup:
  - migrate: 0

events:
  faults: { <<: $way, event: minor-faults:u, period: 1, sample: [tid, addr] }
  old: { <<: *side, track: [mmap_data, comm, namespaces] }
  new: { <<: *side, track: [mmap_data, mmap2] }
  # This event is not inherited, which stops the kernel from swapping event contexts between tasks.
  own: dummy:u

workload:
  - unshare: { namespaces: [pid] }
  - fork:
      name: init
      steps:
        - open: [faults, old, new, own]
        - fork:
            name: child
            steps:
              - thread:
                  name: worker
                  steps: [map: { name: heap, size: 1 page }, store: heap, rename: inside, unshare: { namespaces: [uts] }]

expect:
  - { samples: { addr: heap, pid: "!= 0" }, is: { pid: 2, tid: 3 } }
  - records: { event: old, tid: 3 }
    sequence:
      - { type: FORK, pid: 2, ppid: 2, ptid: 2, sample_id: { pid: 2, tid: 2 } }
      - { type: NAMESPACES, pid: 2, sample_id: { pid: 2, tid: 2 } }
      - { <<: *ids, type: MMAP }
      - { <<: *ids, type: COMM }
      - { <<: *ids, type: NAMESPACES }
      - { <<: *ids, type: EXIT, ppid: 1, ptid: 1 }
  - { records: { type: MMAP2, pid: "!= 0", addr: heap }, is: *ids }
