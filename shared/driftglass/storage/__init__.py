"""What is kept in files: artifacts, bundles, adapters, API keys and shipped data. Internal."""
