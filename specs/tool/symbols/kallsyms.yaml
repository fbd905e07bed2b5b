about: A symbol of kallsyms reaches to the next one, but not into a module, and follows a kernel that has moved.
use: ../ordering/shared.yaml

# A script writes the records. The kernel was 2M higher then than it is in the list of symbols.
recorder:
  run: [sh, -c, $writer]
  env:
    RECORDS: |
      cpumode=1 kernel=$((-0x7ee00000)) module=$((-0x40000000))
      map 0 -1 0 $kernel '[kernel.kallsyms]_text' 0x100000 $kernel
      map 0 -1 0 $module /lib/modules/driver.ko 0x4000
      for offset in 0x100 0x1ff 0x200 0x300 0x400 0x500 0x8000; do sample 1 7 7 $((kernel + offset)); done
      for offset in 0x10 0x100; do sample 2 7 7 $((module + offset)); done
readers:
  list:
    run: sh -c 'printenv SYMBOLS > kallsyms'
    env:
      SYMBOLS: |-
        ffffffff81000000 T _text
        ffffffff81000100 T global_function
        ffffffff81000200 t local_function
        ffffffff81000300 W weak_alias
        ffffffff81000300 T strong
        ffffffff81000400 T __inner
        ffffffff81000400 T outer
        ffffffff81000500 W last_in_kernel
        ffffffffc0000000 t driver_start	[driver]
        ffffffffc0000100 t driver_end	[driver]
  lines: perf script -i <input> -F ip,sym,symoff,dso --kallsyms kallsyms
  top: perf report -i <input> -n --sort dso,symbol --kallsyms kallsyms

expect:
  - printed: lines
    sequence:
      - { line: "* global_function+0x0 ([kernel.kallsyms])" }
      - { line: "* global_function+0xff ([kernel.kallsyms])" }
      - { line: "* local_function+0x0 ([kernel.kallsyms])" }
      - { line: "* strong+0x0 ([kernel.kallsyms])" }
      - { line: "* outer+0x0 ([kernel.kallsyms])" }
      - { line: "* last_in_kernel+0x0 ([kernel.kallsyms])" }
      - { line: "* [unknown] (*)" }
      - { line: "* driver_start+0x10 (*driver*)" }
      - { line: "* driver_end+0x0 (*driver*)" }
  - { printed: top, count: 8, first: { line: "*[k] global_function*", samples: 2 } }
