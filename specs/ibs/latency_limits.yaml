about: The threshold of the latency filter is from 128 to 2048 cycles.
requires: [hardware, ibs, ibs_latency_filter]

events:
  below: { event: ibs_op/ldlat=127/, period: 200_000, fails: EINVAL }
  least: { event: ibs_op/ldlat=128/, period: 200_000, start: disabled }
  most: { event: ibs_op/ldlat=2048/, period: 200_000, start: disabled }
  above: { event: ibs_op/ldlat=2049/, period: 200_000, fails: EINVAL }
