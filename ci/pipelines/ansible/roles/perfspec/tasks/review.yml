---
- name: Review on the controller # noqa: run-once[task]
  run_once: true
  delegate_to: localhost
  become: false
  block:
    - name: Compare, and update the baselines
      ansible.builtin.shell:
        chdir: "{{ perfspec_local }}"
        cmd: |
          rm -f suite.tar.gz
          mkdir -p review
          {{ perfspec_project | quote }}/ci/pipelines/review-fleet {{ ansible_play_hosts_all | map('quote') | join(' ') }} >review/log.txt 2>&1
          status=$?
          head -n 100 review/log.txt
          exit $status
      environment:
        PERFSPEC: "{{ perfspec_project }}/perfspec"
        KERNEL: "{{ perfspec_kernel }}"
        BASELINE: "{{ perfspec_baseline }}"
        BASELINES: "{{ perfspec_baselines }}"
        SAVE_AS: "{{ perfspec_save_as }}"
        ACCEPT: "{{ 'yes' if perfspec_accept | bool else 'no' }}"
      register: perfspec_review
      changed_when: true
      failed_when: false

    - name: Show how the review begins
      ansible.builtin.debug:
        msg: "{{ perfspec_review.stdout_lines }}"

    - name: Give the verdict
      ansible.builtin.assert:
        that: perfspec_review.rc == 0
        success_msg: Nothing needs a decision. The reports are in {{ perfspec_local }}/review.
        fail_msg: The fleet did not pass. The reports are in {{ perfspec_local }}/review.
