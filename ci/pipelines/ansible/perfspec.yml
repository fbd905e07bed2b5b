---
# perfspec on a fleet that is reached by ssh. perfspec's docs/guides/fleet.md explains this playbook, and
# roles/perfspec/defaults/main.yml lists its settings.
#
#   ansible-playbook -i ci/ansible/inventory.yml ci/ansible/perfspec.yml -e perfspec_kernel=RELEASE
#
# A runner that fails or stops answering stays in the play, because the review must report it.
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
  hosts: perfspec_ready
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
