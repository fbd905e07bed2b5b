about: A probe fetches registers, memory, strings and the task's name into fields of their own, which a filter can test.
links:
  - "https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=tracing%2Fuprobes%3A+Fix+output+for+multiple+string+arguments"

probes:
  loads:
    at: [uprobe:load]
    args:
      narrow: "%val0:u8"
      negative: "%val0:s16"
      word: "+1(%arg0):u32"
      bits: "+0(%arg0):b4@4/8"
      first: "+0(%arg0):string"
      name: "$comm"
      second: "+16(%arg0):string"
      empty: "+32(%arg0):string"
      last: "%val1:u64"

setup:
  - map: { name: heap, size: 1 page, populate: true }
  - syscall: { call: memfd_create, args: [{ text: strings }, 0], name: file }
  - syscall: { call: pwrite64, args: [{ result: file }, { text: abcde }, 5, 0] }
  - syscall: { call: pwrite64, args: [{ result: file }, { text: a-longer-one }, 12, 16] }
  - syscall: { call: read, args: [{ result: file }, heap, 28] }

events:
  hits: { event: "perfspec:loads", period: 1, sample: [raw] }
  by_number: { event: "perfspec:loads", filter: negative < 0 }
  by_text: { event: "perfspec:loads", filter: first == "cde" }

workload:
  - load: { region: heap, regs: { val0: 0x1fffe, val1: 7 } }
  - rename: other
  - load: { region: heap+2, regs: { val0: 1, val1: 8 } }
  - load: { region: heap+2, regs: { val0: 1, val1: 8 } }

expect:
  - samples: hits
    sequence:
      - trace: { narrow: 0xfe, negative: -2, word: 0x65646362, bits: 6, first: abcde, name: main, second: a-longer-one, empty: "", last: 7 }
      - { trace: { narrow: 1, negative: 1, first: cde, name: other, second: longer-one, last: 8 }, times: 2 }
  - { counter: by_number, is: { value: 1 } }
  - { counter: by_text, is: { value: 2 } }
