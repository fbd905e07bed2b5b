about: A CPU-wide context-switches event counts the switches of every task on that CPU, including tasks that swap event contexts.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf_counter%3A+Fix+PERF_COUNTER_CONTEXT_SWITCHES+for+cpu+counters"]

events:
  whole_cpu: { event: context-switches, target: { cpus: [0] }, start: open }
  family: { event: context-switches, inherit: true, start: disabled }

setup:
  - migrate: 0

workload:
  - enable: family
  - thread: { name: child, steps: [repeat: { times: 20, steps: [await: ping, post: pong] }] }
  - repeat: { times: 20, steps: [post: ping, await: pong] }
  - disable: family

expect:
  - { counter: family, is: { value: ">= 39" } }
  - { counter: whole_cpu, is: { value: ">= family.value" } }
