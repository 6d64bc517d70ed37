"""The stateless HTTP server, with a module for each resource. Internal."""
