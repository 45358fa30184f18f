"""What a long computation needs around it: settings, checkpoints, locks, progress and hashes."""
