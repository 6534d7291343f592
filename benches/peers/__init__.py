"""Other programs' answers to the workloads. Each module runs as a script and times one cold run."""
