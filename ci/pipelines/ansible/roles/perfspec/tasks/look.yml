---
# Finds out which kernel is running. If the runner does not answer, this fails with the message `perfspec_if_silent`.
- name: Ask for the kernel and the architecture
  ansible.builtin.command: uname -r -m
  register: perfspec_seen
  changed_when: false

- name: Remember whether the runner is lost
  ansible.builtin.set_fact:
    perfspec_is_lost: "{{ perfspec_seen is unreachable }}"

- name: Give up a runner that does not answer
  when: perfspec_is_lost
  ansible.builtin.fail:
    msg: "{{ perfspec_if_silent }}"
