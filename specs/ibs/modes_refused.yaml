about: IBS cannot tell the modes apart, so without the software filter it refuses an event that excludes one.
requires: [hardware, ibs, ibs_all_modes]

matrix:
  event:
    ibs_op: { event: ibs_op// }
    ibs_fetch: { event: ibs_fetch// }
    precise_cycles: { type: 0, config: 0, precise_ip: 1 }

events:
  both: { <<: $event, period: 200_000, start: disabled }
  user_only: { <<: $event, period: 200_000, exclude_kernel: true, fails: EINVAL }
  kernel_only: { <<: $event, period: 200_000, exclude_user: true, fails: EINVAL }
  no_hypervisor: { <<: $event, period: 200_000, exclude_hv: true, fails: EINVAL }
