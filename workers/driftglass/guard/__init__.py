"""The guard's reader: a text classifier that does not depend on the chat model."""
