"""Handing turns and jobs to workers: leases, events and the Celery broker. Internal."""
