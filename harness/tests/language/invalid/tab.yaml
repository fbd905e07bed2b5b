about: Indented with a tab.
events:
	faults: minor-faults:u
