---
perfspec_remote: "{{ perfspec_folder }}/perfspec-fleet"
perfspec_local: "{{ perfspec_project }}/fleet/{{ perfspec_run }}"
perfspec_binary:
  - "{{ perfspec_project }}/perfspec-{{ perfspec_seen.stdout_lines[0].split()[1] }}"
  - "{{ perfspec_project }}/perfspec"
perfspec_running: "{{ perfspec_seen.stdout_lines[0].split()[0] }}"
perfspec_canary: "{{ ansible_play_hosts_all[0] }}"
