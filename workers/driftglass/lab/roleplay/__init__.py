"""Role-play safety: axes, probes and experiments over the tagged corpus."""
