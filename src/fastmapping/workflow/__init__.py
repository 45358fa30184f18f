"""What the Snakefile and its rules call: the plan of a run, and its course from start to end."""
