"""What can be asked of the job pools: each family's specs, and their resolution. Internal."""
