about: Uprobes find the functions of a program's libraries as the loader does.
snapshot: none
events:
  plain: uprobe:part
  alias: uprobe:piece+0:u
  by_path: uprobe:lib/libshop.so:part
  by_name: uretprobe:libshop.so:part:u
  local: uprobe:inner
  local_of_one: uprobe:libbase:twin
  indirect: uprobe:deep
  default_version: uprobe:price
  used_version: uprobe:cost
  other_version: uprobe:cost@NEW
  opened_by_name: uprobe:libplugin.so:extra
  opened_by_path: uprobe:./lib/libplugin.so:extra
  noted: usdt:shop:part
  noted_in_file: usdt:libshop.so:shop:part:u
  allocations: { event: uretprobe:malloc, period: 1, sample: [ip], track: [mmap] }
workload:
  - command: { run: [./customer], env: { LD_LIBRARY_PATH: base }, marks: [before, after] }
expect:
  - { counter: [plain, alias, by_path, by_name, local, local_of_one, indirect, noted, noted_in_file], count: 9, all: { value: 3 } }
  - { counter: [default_version, other_version, opened_by_name, opened_by_path], count: 4, all: { value: 2 } }
  - { counter: used_version, is: { value: 1 } }
  - { samples: allocations, between: [before, after], count: 5, all: { symbol: main } }
