"""Fast concept mapping (Clay, König, Pipa and Kühnberger)."""
