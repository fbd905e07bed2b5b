# What `labs`, `reboots` and `services` share.

# Runs a command, and ends the script if it fails.
expect() {
  local what=$1
  shift
  if "$@" >/dev/null; then echo "ok: $what"; else echo "FAIL: $what" && exit 1; fi
}

fails() {
  ! "$@"
}

# Makes the current folder a user's project, with the files for these services.
start_project() {
  local service
  cp "$1" perfspec
  for service in "${@:2}"; do ./perfspec init --ci "$service" >/dev/null 2>&1; done
  mkdir -p specs/ours ci/runners
}

# usage: write_spec NAME ABOUT MORE_KEYS
write_spec() {
  printf 'about: %s\nsnapshot: none\nevents: { faults: "minor-faults:u" }\n%s\n' "$2" "$3" >"specs/ours/$1.yaml"
}

# shellcheck disable=SC2034
counted='expect: [{ counter: faults, is: { value: "> 0" } }]'

write_measure() {
  write_spec cost "A measure is steady." "tags: [measure]
workload: [map: { name: heap, size: 4 pages }, timed: { name: touching, steps: [touch: heap] }]
measure: { time: { of: touching.cpu_time, tolerance: 100000% } }"
}

# The profile excuses kernel warnings, because the log of this machine may hold an old one.
write_profile() {
  printf 'class: %s\nmay_skip: ["*"]\nknown_failures: [%s]\n' "$1" \
    '{ cases: "(kernel log)", key: "kernel.warning*", link: "https://example.org/1" }' >"ci/runners/$1.yaml"
}
