---
# Boots the candidate and runs the suite. After a crash, this file includes itself.
- name: Boot the candidate
  when: perfspec_kernel != ''
  block:
    - name: Load the candidate
      ansible.builtin.command:
        argv: ["{{ perfspec_remote }}/ci/pipelines/boot-kernel", --load, "{{ perfspec_kernel }}"]
      changed_when: true

    - name: Remember to bring the runner back
      ansible.builtin.set_fact:
        perfspec_is_away: true

    - name: Restart into the candidate
      ansible.builtin.include_tasks: wait.yml
      vars:
        perfspec_restart: systemctl kexec
        perfspec_if_silent: the runner never came back after it was told to boot {{ perfspec_kernel }}

    - name: Check that the candidate is running
      when: perfspec_running != perfspec_kernel
      ansible.builtin.fail:
        msg: "{{ perfspec_kernel }} did not boot, and the runner came back on {{ perfspec_running }}"

# The output goes to a file, because a task that is stuck in the kernel would keep a pipe open for ever.
- name: Run the suite and the measures
  ansible.builtin.shell:
    chdir: "{{ perfspec_remote }}"
    cmd: |
      name={{ inventory_hostname | quote }} limit={{ perfspec_suite_timeout | int }} began=$(date +%s)
      timeout --signal KILL "$limit" flock --close . ci/pipelines/runner-job suite {{ perfspec_run }} "$name" {{ perfspec_class | quote }} \
        {{ perfspec_options }} >>log 2>&1 {{ '--format ktap >/dev/console' if perfspec_console | bool else '' }}
      status=$?
      if [ "$status" = 137 ] && [ $(($(date +%s) - began)) -ge "$limit" ]; then
        echo "the suite was killed after $limit seconds, the perfspec_suite_timeout" >>"perfspec-job/results/$name/trouble.txt"
      fi
      exit "$status"
  environment:
    KERNEL: "{{ perfspec_kernel }}"
    JOB_FOLDER: "{{ perfspec_remote }}"
    MEASURE_OPTIONS: "{{ perfspec_measure_options }}"
  timeout: "{{ perfspec_suite_timeout | int + 120 }}"
  register: perfspec_suite
  changed_when: true
  failed_when: false
  ignore_errors: true

- name: Count the attempt
  ansible.builtin.set_fact:
    perfspec_attempts: "{{ perfspec_attempts | int + 1 }}"
    perfspec_has_ended: "{{ perfspec_suite.rc | default(255) in [0, 1, 2] }}"

- name: Wait for the runner after a crash
  when: not perfspec_has_ended
  ansible.builtin.include_tasks: wait.yml
  vars:
    perfspec_if_silent: the runner stopped answering during the suite, and never came back

# This is done after each attempt, because the runner may not survive the next one.
- name: Fetch the results so far
  ansible.builtin.import_tasks: fetch.yml

- name: Give up a suite that keeps crashing
  when: not perfspec_has_ended and perfspec_attempts | int > perfspec_resumes | int
  ansible.builtin.fail:
    msg: the suite died {{ perfspec_attempts }} times, so it was not resumed again

- name: Resume the suite
  when: not perfspec_has_ended
  ansible.builtin.include_tasks: attempt.yml
