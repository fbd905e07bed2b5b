---
# Restarts the runner with `perfspec_restart`, if that is set, and waits for it. This fails as look.yml does.
- name: Wait for the runner
  block:
    - name: Restart the runner
      when: perfspec_restart is defined
      ansible.builtin.reboot:
        reboot_command: "{{ perfspec_restart }}"
        reboot_timeout: "{{ perfspec_boot_timeout }}"
        connect_timeout: 20

    - name: Wait until the runner answers
      when: perfspec_restart is not defined
      ansible.builtin.wait_for_connection:
        timeout: "{{ perfspec_boot_timeout }}"
        connect_timeout: 20
  rescue:
    - name: Count the runner as lost
      ansible.builtin.set_fact:
        perfspec_is_lost: true

    - name: Give up a runner that cannot be power-cycled
      when: not perfspec_power_cycle
      ansible.builtin.fail:
        msg: "{{ perfspec_if_silent }}"

    - name: Power-cycle the runner # noqa: command-instead-of-shell
      delegate_to: localhost
      become: false
      ansible.builtin.shell: "{{ perfspec_power_cycle }}"
      # The command may hold a password.
      no_log: true
      register: perfspec_cycled
      failed_when: false
      changed_when: true

    - name: Give up a runner whose power cycle failed
      when: perfspec_cycled.rc != 0
      ansible.builtin.fail:
        msg: "{{ perfspec_if_silent }}, and the command to power-cycle it ended with status {{ perfspec_cycled.rc }}"

    - name: Wait for the runner after the power cycle
      ansible.builtin.wait_for_connection:
        timeout: "{{ perfspec_boot_timeout }}"
        connect_timeout: 20
      failed_when: false

- name: See which kernel is running
  ansible.builtin.import_tasks: look.yml
