---
- name: Pack the results # noqa: command-instead-of-module
  ansible.builtin.shell:
    chdir: "{{ perfspec_remote }}"
    cmd: |
      set -e
      mkdir -p perfspec-job/results perfspec-job/measures perfspec-job/logs
      cp log perfspec-job/logs/{{ inventory_hostname | quote }}.txt
      umask 077
      tar -czf results.tar.gz -C perfspec-job results measures logs
  changed_when: true

- name: Fetch the archive
  ansible.builtin.fetch:
    src: "{{ perfspec_remote }}/results.tar.gz"
    dest: "{{ perfspec_local }}/{{ inventory_hostname }}.results.tar.gz"
    flat: true
  register: perfspec_fetched

- name: Give up a runner that does not send its results
  when: perfspec_fetched is unreachable
  ansible.builtin.fail:
    msg: the runner stopped answering before its results were fetched

- name: Unpack the results # noqa: command-instead-of-module
  delegate_to: localhost
  become: false
  ansible.builtin.shell:
    chdir: "{{ perfspec_local }}"
    cmd: |
      set -e
      name={{ inventory_hostname | quote }}
      rm -rf "results/$name" "measures/$name"
      tar -xzf "$name.results.tar.gz" --no-same-owner
      rm "$name.results.tar.gz"
  changed_when: true

- name: See whether the runner noted trouble of its own
  when: (perfspec_local ~ '/results/' ~ inventory_hostname ~ '/trouble.txt') is file
  ansible.builtin.set_fact:
    perfspec_has_trouble: true
