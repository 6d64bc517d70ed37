"""Training adapters, and testing them before they serve."""
