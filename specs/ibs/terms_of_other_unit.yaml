about: Each unit of IBS refuses the control bit that only the other one has.

events:
  random_fetches: { event: ibs_fetch/rand_en/, period: 200_000, start: disabled }
  counted_ops: { event: ibs_op/cnt_ctl/, period: 200_000, start: disabled }
  random_ops: { event: "ibs_op/config=0x200000000000000/", period: 200_000, fails: EINVAL }
  counted_fetches: { event: "ibs_fetch/config=0x80000/", period: 200_000, fails: EINVAL }
