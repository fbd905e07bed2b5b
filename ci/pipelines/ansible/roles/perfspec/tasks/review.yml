---
- name: Review on the controller # noqa: run-once[task]
  run_once: true
  delegate_to: localhost
  become: false
  block:
    # This runs in the project, so that the commands in the review find its specs, profiles and waivers.
    - name: Compare, and update the baselines
      ansible.builtin.shell:
        chdir: "{{ perfspec_project }}"
        cmd: |
          rm -f "$RUN_FOLDER/suite.tar.gz"
          mkdir -p "$RUN_FOLDER/review"
          ci/pipelines/review-fleet {{ ansible_play_hosts_all | map('quote') | join(' ') }} >"$RUN_FOLDER/review/log.txt" 2>&1
          status=$?
          head -n 100 "$RUN_FOLDER/review/log.txt"
          exit $status
      environment:
        RUN_FOLDER: fleet/{{ perfspec_run }}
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
