about: With callchains, sample_max_stack may be as high as perf_event_max_stack and no higher.
links: ["https://git.kernel.org/pub/scm/linux/kernel/git/stable/linux.git/log/?qt=grep&q=perf%3A+Fix+sample_max_stack+maximum+check"]
hazardous_before: ["4.17"]

definitions: [&chain { event: dummy:u, period: 1, sample: [callchain], exclude_callchain_kernel: true }]

events:
  # The open is tried before and after another event has made the kernel allocate its callchain buffers.
  one_more: { <<: *chain, sample_max_stack: sysctl.perf_event_max_stack + 1, fails: EOVERFLOW }
  deepest: { <<: *chain, sample_max_stack: sysctl.perf_event_max_stack }
  one_more_again: { <<: *chain, sample_max_stack: sysctl.perf_event_max_stack + 1, fails: EOVERFLOW }
  shallowest: { <<: *chain, sample_max_stack: 1 }
  unused: { event: dummy:u, sample_max_stack: sysctl.perf_event_max_stack + 1 }
