"""Running a learner's code: limits, progress, and finding their line."""
