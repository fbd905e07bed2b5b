---
# Adds the reason for the last failed task to the runner's results, where the review finds it.
- name: Remember the trouble
  ansible.builtin.set_fact:
    perfspec_has_trouble: true
    perfspec_trouble: >-
      {{ (ansible_failed_result.stderr_lines | default([]) | select | list + [ansible_failed_result.msg | default('')])
         | first | regex_replace('^error: ', '') | replace('\n', ' ') }}

- name: Write the trouble to the results
  delegate_to: localhost
  become: false
  ansible.builtin.lineinfile:
    path: "{{ perfspec_local }}/results/{{ inventory_hostname }}/trouble.txt"
    line: "{{ perfspec_trouble or 'the task `' ~ ansible_failed_task.name ~ '` failed' }}"
    create: true
    mode: "0644"
