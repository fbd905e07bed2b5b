shared:
  code: { size: 1 page, offset: 1 page, code: true, populate: true }
  # Shell functions that write perf.data in pipe form. They give records that a real run has only by chance.
  # A spec lists its records in the variable RECORDS.
  writer: |
    put() {
      bits=$1; shift
      for value; do
        done=0
        while [ $done -lt $bits ]; do
          byte=$((value >> done & 255)) done=$((done + 8))
          printf "\\$((byte / 64))$((byte / 8 % 8))$((byte % 8))"
        done
      done
    }
    text() { printf %s "$1"; used=${#1}; while [ $used -lt $2 ]; do put 8 0; used=$((used + 1)); done; }
    header() { put 32 $1; put 16 $2 $3; }
    task() { put 32 $2 $3; put 64 $1; }
    # sample TIME PID TID IP
    sample() { header 9 $cpumode 32; put 64 $4; task "$@"; }
    # comm TIME PID TID NAME
    comm() { header 3 0 40; put 32 $2 $3; text $4 8; task "$@"; }
    # fork TIME PID TID PARENT_PID PARENT_TID, and likewise leave
    fork() { header 7 0 48; put 32 $2 $4 $3 $5; put 64 $1; task $1 $4 $5; }
    leave() { header 4 0 48; put 32 $2 1 $3 1; put 64 $1; task "$@"; }
    # map TIME PID TID ADDRESS PATH [LENGTH [OFFSET]]
    map() {
      room=$((${#5} / 8 * 8 + 8))
      header 1 $cpumode $((56 + room)); put 32 $2 $3; put 64 $4 ${6-4096} ${7-0}; text "$5" $room; task "$@"
    }
    round() { header 68 0 8; }
    cpumode=2
    # The one event is page-faults, with a period of 1, the fields ip, tid and time, and sample_id_all.
    printf PERFILE2; put 64 16
    header 64 0 144; put 32 1 128; put 64 2 1 7 0 0x40000 0 0 0 0 0 0 0 0 0 0 1
    eval "$RECORDS"
