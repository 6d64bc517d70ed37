"""LiteLLM's Generic Guardrail API, which puts the guard and the readings before any provider."""

from driftglass.gateway.litellm.routes import router

__all__ = ["router"]
