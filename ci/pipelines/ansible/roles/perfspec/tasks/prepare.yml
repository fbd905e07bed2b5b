---
- name: Prepare the controller # noqa: run-once[task]
  run_once: true
  delegate_to: localhost
  become: false
  block:
    - name: Check the settings
      ansible.builtin.assert:
        that:
          - perfspec_kernel is string
          - perfspec_batch | default(5) | int > 0
          - (perfspec_project ~ '/perfspec') is file
          - ansible_play_hosts_all | map('extract', hostvars) | rejectattr('perfspec_class', 'defined') | list == []
        fail_msg: >-
          Build ./perfspec with ci/pipelines/build-static, give each runner a perfspec_class, give perfspec_kernel as text,
          and give perfspec_batch as a number above 0.
        quiet: true

    # A baseline's name is checked now, so that a mistake does not show only after every runner has restarted.
    - name: Check the names
      ansible.builtin.assert:
        that: item is match('[A-Za-z0-9_][A-Za-z0-9_.+~@:-]*$')
        fail_msg: "`{{ item }}` cannot name a kernel, a baseline or a runner; use letters, digits, `-`, `_` and `.`"
        quiet: true
      loop: "{{ ([perfspec_kernel, perfspec_baseline, perfspec_save_as] + ansible_play_hosts_all) | select | list }}"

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
      mkdir -p fleet && mkdir {{ perfspec_local | quote }} && ln -sfn {{ perfspec_run }} fleet/latest &&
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
        cmd: rm -rf {{ perfspec_remote | quote }} && mkdir -p -m 755 {{ perfspec_remote | quote }}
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

    # This finds a missing kernel, a broken spec or a wrong profile before anything restarts.
    - name: Check that the runner has what it needs
      ansible.builtin.shell:
        chdir: "{{ perfspec_remote }}"
        cmd: |
          set -e
          kernel={{ perfspec_kernel | quote }} class={{ perfspec_class | quote }}
          lacks() { echo "$1" >&2 && exit 2; }
          [ -z "$kernel" ] || [ -f "/boot/vmlinuz-$kernel" ] || lacks "the kernel $kernel is not installed"
          [ -z "$kernel" ] || command -v kexec >/dev/null || lacks "kexec is not installed"
          [ -f "$class" ] || [ -f "ci/runners/$class.yaml" ] || [ -f "ci/runners/$class.yml" ] || lacks "there is no profile $class"
          if [ -d specs ]; then ./perfspec check specs; else ./perfspec --version; fi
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
