---
- name: Test the runner
  become: true
  block:
    - name: Leave the runner alone if the canary had trouble
      when: perfspec_kernel != '' and hostvars[perfspec_canary].perfspec_has_trouble | default(false)
      ansible.builtin.fail:
        msg: the runner was left alone, because the canary {{ perfspec_canary }} had trouble

    - name: Run the suite, and resume it after each crash
      ansible.builtin.include_tasks: attempt.yml
  rescue:
    - name: Note why the suite did not end
      ansible.builtin.import_tasks: trouble.yml

- name: Bring the runner back
  become: true
  when: perfspec_is_away | default(false) and not perfspec_is_lost
  block:
    - name: Boot the usual kernel
      when: perfspec_running == perfspec_kernel
      ansible.builtin.include_tasks: wait.yml
      vars:
        perfspec_restart: systemctl reboot
        perfspec_if_silent: the runner never came back from its last restart, which was to its usual kernel

    # A runner that was on the candidate from the start may rightly come back on any kernel.
    - name: Check that the usual kernel is running
      when: perfspec_usual not in [perfspec_kernel, perfspec_running]
      ansible.builtin.fail:
        msg: >-
          the runner came back on {{ perfspec_running }} and not on {{ perfspec_usual }}; check which kernel its boot loader
          starts by default
  rescue:
    - name: Note why the runner is not back
      ansible.builtin.import_tasks: trouble.yml
