---
- name: Prepare the controller # noqa: run-once[task]
  run_once: true
  delegate_to: localhost
  become: false
  block:
    - name: Check the settings
      ansible.builtin.assert:
        that: item.holds
        fail_msg: "{{ item.advice }}"
        quiet: true
      loop:
        - holds: "{{ perfspec_kernel is string }}"
          advice: Put quotes around the value of perfspec_kernel.
        - holds: "{{ perfspec_batch | default(5) | int > 0 }}"
          advice: perfspec_batch must be a number above 0.
        - holds: "{{ (perfspec_project ~ '/perfspec') is file }}"
          advice: There is no ./perfspec. Build it with ci/pipelines/build-static.
        - holds: "{{ ansible_play_hosts_all | map('extract', hostvars) | rejectattr('perfspec_class', 'defined') | list == [] }}"
          advice: Give each runner a perfspec_class, which is the name of its profile.
        - holds: "{{ perfspec_baseline == 'production' or perfspec_accept | bool or (perfspec_baselines ~ '/' ~ perfspec_baseline) is directory }}"
          advice: There is no baseline {{ perfspec_baseline }} in {{ perfspec_baselines }}.
      loop_control:
        label: "{{ item.holds }}"

    # A baseline's name is checked now, so that a mistake does not show only after every runner has restarted.
    - name: Check the names
      ansible.builtin.assert:
        that: item is match('[A-Za-z0-9_][A-Za-z0-9_.+~@:-]*$')
        fail_msg: "`{{ item }}` cannot name a kernel, a baseline or a runner; use letters, digits, `-`, `_` and `.`"
        quiet: true
      loop: "{{ ([perfspec_kernel, perfspec_baseline, perfspec_save_as] + ansible_play_hosts_all) | select | list }}"

    # Two runs at once would restart each other's runners. `tail` holds the lock until Ansible's main process has ended.
    - name: Make sure that no other run is going on
      ansible.builtin.shell:
        chdir: "{{ perfspec_project }}"
        cmd: |
          mkdir -p fleet && exec 9>fleet/.lock
          flock --wait 3 9 || { echo "Another run of this playbook is still going on." >&2 && exit 2; }
          setsid tail --pid "$MAIN" --sleep-interval 0.2 --follow /dev/null </dev/null >/dev/null 2>&1 &
      environment:
        MAIN: "{{ lookup('pipe', 'grep PPid /proc/$PPID/status').split() | last }}"
      changed_when: false

- name: Name this run # noqa: run-once[task]
  run_once: true
  ansible.builtin.set_fact:
    perfspec_run: "{{ now(utc=true, fmt='%Y-%m-%dT%H%M%S') }}"

- name: Pack the suite # noqa: run-once[task] command-instead-of-module
  run_once: true
  delegate_to: localhost
  become: false
  ansible.builtin.shell:
    chdir: "{{ perfspec_project }}"
    cmd: >-
      mkdir {{ perfspec_local | quote }} && ln -sfn {{ perfspec_run }} fleet/latest &&
      tar -czhf {{ perfspec_local | quote }}/suite.tar.gz --owner=0 --group=0 --mode=go-w,a+rX --ignore-failed-read --
      ci/pipelines {{ perfspec_files | map('quote') | join(' ') }}
  changed_when: true

# A machine that crashes does not close its connections, so ssh would wait for ever.
- name: Make ssh notice a dead runner
  ansible.builtin.set_fact:
    ansible_ssh_extra_args: >-
      {{ ansible_ssh_extra_args | default(lookup('config', 'ssh_extra_args', plugin_type='connection', plugin_name='ssh')) }}
      -o ServerAliveInterval=10 -o ServerAliveCountMax=6

- name: Prepare the runner
  become: true
  block:
    - name: See which kernel is running
      ansible.builtin.import_tasks: look.yml
      vars:
        perfspec_if_silent: the runner did not answer before the run, so it was left alone

    - name: Remember the usual kernel
      ansible.builtin.set_fact:
        perfspec_usual: "{{ perfspec_running }}"
        perfspec_attempts: 0

    - name: Empty the folder on the runner
      ansible.builtin.shell:
        cmd: |
          folder={{ perfspec_remote | quote }}
          if [ -d "$folder" ] && ! flock --nonblock "$folder" true; then echo "the suite of another run is still running there" >&2 && exit 2; fi
          rm -rf "$folder" && mkdir -p -m 755 "$folder"
      changed_when: true

    - name: Copy the suite
      ansible.builtin.unarchive:
        src: "{{ perfspec_local }}/suite.tar.gz"
        dest: "{{ perfspec_remote }}"

    - name: Copy the static binary
      ansible.builtin.copy:
        src: "{{ lookup('first_found', perfspec_binary) }}"
        dest: "{{ perfspec_remote }}/perfspec"
        mode: "0755"

    # This finds a missing kernel, a broken spec, a wrong profile or a wrong option before anything restarts.
    - name: Check that the runner has what it needs
      ansible.builtin.shell:
        chdir: "{{ perfspec_remote }}"
        cmd: |
          set -e
          kernel={{ perfspec_kernel | quote }} class={{ perfspec_class | quote }}
          lacks() { echo "$1" >&2 && exit 2; }
          [ -z "$kernel" ] || [ -f "/boot/vmlinuz-$kernel" ] || lacks "the kernel $kernel is not installed"
          [ -z "$kernel" ] || command -v kexec >/dev/null || lacks "kexec is not installed"
          try() {
            if [ -d specs ]; then set -- specs "$@"; fi
            ./perfspec run --builtin --runner "$class" --dry-run "$@" 2>errors || lacks "$(head -n 1 errors)$(grep -m 1 -o ' --> .*' errors)"
          }
          try {{ perfspec_options }}
          {{ 'try --tag measure ' ~ perfspec_measure_options if perfspec_measure_options else '' }}
          sync -f .
      register: perfspec_checked
      changed_when: false

    - name: Count the runner as ready
      when: perfspec_checked is reachable
      ansible.builtin.group_by:
        key: perfspec_ready
      changed_when: false
  rescue:
    - name: Note why the runner is not ready
      ansible.builtin.import_tasks: trouble.yml
