"""What is kept in Redis: sessions, rate limits and the webhook's outbox. Internal."""
