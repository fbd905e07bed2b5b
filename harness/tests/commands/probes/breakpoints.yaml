about: Breakpoints find a library's function and its variables, also one that the loader moves into the program.
snapshot: none
matrix:
  event: ["mem:part:x:u", "mem:libbase.so:deep:x", "mem:shelves/4:w:u", "mem:lib/libshop.so:stock/4:w:u"]
events:
  hits: $event
workload:
  - command: { run: [./customer], env: { LD_LIBRARY_PATH: base }, marks: [before, after] }
expect:
  - { name: loaded, reads: before, count: 1 }
  - { counter: hits, is: { value: loaded.first.value + 3 } }
