---
# perfspec on a fleet that is reached by ssh. perfspec's docs/guides/fleet.md explains this playbook, and
# roles/perfspec/defaults/main.yml lists its settings.
#
#   ansible-playbook -i ci/ansible/inventory.yml ci/ansible/perfspec.yml -e perfspec_kernel=RELEASE
#
# A runner that fails or stops answering stays in the play, because the review must report it.
# Ansible would skip the other plays and succeed if no runner matched them.
- name: Check that there is something to do
  hosts: localhost:all
  gather_facts: false
  any_errors_fatal: true
  tasks:
    - name: Check that there are runners # noqa: run-once[task]
      run_once: true
      ansible.builtin.assert:
        that: groups.perfspec | default([]) | intersect(ansible_play_hosts_all) | length > 0
        fail_msg: There is no runner to test. List yours in the group `perfspec`, and give that inventory with -i.
        quiet: true

    - name: Refuse check mode # noqa: run-once[task]
      run_once: true
      ansible.builtin.assert:
        that: not ansible_check_mode
        fail_msg: This playbook has no check mode. Without perfspec_kernel, it runs the suite and restarts no runner.
        quiet: true

- name: Prepare the runners
  hosts: perfspec
  gather_facts: false
  ignore_unreachable: true
  tasks:
    - name: Copy the suite to each runner that can take part
      ansible.builtin.import_role:
        name: perfspec
        tasks_from: prepare.yml

- name: Test a canary, and then the other runners
  # This keeps the inventory's order, which decides the canary.
  hosts: perfspec:&perfspec_ready
  gather_facts: false
  ignore_unreachable: true
  # A slow runner does not hold up the others of its batch.
  strategy: host_pinned
  serial: "{{ [1, perfspec_batch | default(5) | int] if perfspec_kernel | default('') else '100%' }}"
  tasks:
    - name: Take the runner through its reboots
      ansible.builtin.import_role:
        name: perfspec

- name: Review the results
  hosts: perfspec
  gather_facts: false
  tasks:
    - name: Compare the results with the baseline
      ansible.builtin.import_role:
        name: perfspec
        tasks_from: review.yml
