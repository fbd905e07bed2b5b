# On AArch64, --call-graph fp samples the link register. perf then takes that for a choice of registers by the user, and
# adds only the stack pointer and the instruction pointer for DWARF.
bug:
  title: On AArch64, an event with call-graph=dwarf samples only three registers if the other events use --call-graph fp
  consequence: lost_data
  trigger: A user records with -g on AArch64, and gives one event the term call-graph=dwarf.
  workaround: Give the other events the term call-graph=fp, in place of -g.
  on: { perf: ">=5.17", arch: aarch64 }
