about: A program's code is announced and withdrawn by KSYMBOL records, under a name of any length.

events:
  symbols: { event: dummy:u, track: [ksymbol], sample: [tid, identifier], sample_id_all: true }

# With the kernel's prefix, these names take 31, 32 and 41 bytes.
workload:
  - bpf: { name: short }
  - bpf: { name: longer, returns: 1 }
  - bpf: { name: fifteen_letters, returns: 2 }
  - unload: short

expect:
  - records: { event: symbols, ksym_type: 1 }
    name: code
    all: { type: KSYMBOL, addr: kernel, len: 4..200, task: main }
    sequence:
      - { name: "bpf_prog_*_short", flags: 0 }
      - { name: "bpf_prog_*_longer", flags: 0 }
      - { name: "bpf_prog_*_fifteen_letters", flags: 0 }
      - { name: "bpf_prog_*_short", flags: 1 }
  - records: { event: symbols, flags: 1, ksym_type: 1 }
    is: { addr: code.first.addr, len: code.first.len }
