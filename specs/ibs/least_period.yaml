about: A period must be at least 144 for ops and 16 for fetches, after it has been rounded down.
requires: [hardware, ibs, "linux:6.15"]

matrix:
  unit:
    ibs_op: { event: ibs_op//, least: 144, below: 143, config: 9, config_below: 8 }
    ibs_fetch: { event: ibs_fetch//, least: 16, below: 15, config: 1, config_below: 0 }

events:
  least: { event: $unit.event, period: $unit.least, start: disabled }
  below: { event: $unit.event, period: $unit.below, fails: EINVAL }
  least_in_config: { event: $unit.event, config: $unit.config, start: disabled }
  below_in_config: { event: $unit.event, config: $unit.config_below, fails: EINVAL }
