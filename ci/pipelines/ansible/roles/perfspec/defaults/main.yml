---
# Give the first four settings with `-e NAME=VALUE`. The same goes for `perfspec_batch`, which is the number of runners that
# restart at a time (default: 5).

# The installed kernel to boot once, as `uname -r` prints it. Without one, no runner is restarted.
perfspec_kernel: ""
# The baseline to compare with.
perfspec_baseline: production
# The baseline that a green run replaces. The default is candidate-KERNEL, or the one above if there is no kernel.
perfspec_save_as: ""
# Whether to save the results whatever they show. Use this on the first run, or after reviewing the differences.
perfspec_accept: false

# Put the settings below in the inventory, for one runner or for all. `-e NAME=VALUE` would cut a value at its first space.

# More arguments of `perfspec run`, for the suite and for the measures. Without the second, the measures do not run.
perfspec_options: --allow-host-changes
perfspec_measure_options: --repeat 10 --allow-host-changes
# Whether to stream KTAP to the runner's console, so that a serial log names a case that crashes the machine.
perfspec_console: false
# A shell command that power-cycles a runner which does not come back. It runs on the controller.
perfspec_power_cycle: ""
# How many seconds a boot may take, and how many the suite and the measures may take together in one attempt.
perfspec_boot_timeout: 900
perfspec_suite_timeout: 3600
# How many times the suite is resumed after a crash.
perfspec_resumes: 5

# The files and folders of the project to copy, where they exist. Add any others that your specs need.
perfspec_files: [specs, snapshots, ci/runners]
# The folder on each runner. The playbook replaces the folder `perfspec-fleet` in it.
perfspec_folder: /var/lib
# The project on the controller, and its folder of baselines.
perfspec_project: "{{ (playbook_dir ~ '/../..') | realpath }}"
perfspec_baselines: "{{ perfspec_project }}/baselines"
