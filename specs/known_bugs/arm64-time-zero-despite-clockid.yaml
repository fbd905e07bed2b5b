# x86 clears the flag for an event that has a clock of its own. The Arm PMU driver sets it for every event.
bug:
  title: On AArch64, the control page sets cap_user_time_zero for an event with a clockid, though time_zero is for perf's own clock
  consequence: wrong_data
  trigger: A program converts readings of the generic timer with the control page of an event that has a clockid.
  workaround: Ignore time_zero if the event has use_clockid.
  on: { arch: aarch64 }
