about: A program that reads past the end of a tracepoint's payload cannot be attached to it.
requires: [bpf]

events:
  calls: syscalls:sys_enter_getsid

definitions:
  # The program loads the word at offset 200 of its context, and exits.
  - &code { words: [0xc81079, 0x95] }

workload:
  # BPF_PROG_LOAD, with the type tracepoint and two instructions.
  - syscall: { call: bpf, args: [5, { words: [0x200000005, *code, { text: GPL }] }, 24], name: program }
  - ioctl: { event: calls, request: SET_BPF, arg: { result: program }, fails: EACCES }
