"""A typed client for a gateway, and the types that it returns. Its submodules are internal."""

from driftglass.client.clients import AsyncClient, Client
from driftglass.core.conversation import Message, Scores, Session, Turn
from driftglass.core.drift import Drift
from driftglass.core.errors import DriftglassError
from driftglass.core.events import Decision, Delta
from driftglass.core.jobs import Job
from driftglass.core.readings import Reading
from driftglass.core.safety import GuardVerdict, Safety
from driftglass.core.steering import Steer

__all__ = [
    "AsyncClient",
    "Client",
    "Decision",
    "Delta",
    "Drift",
    "DriftglassError",
    "GuardVerdict",
    "Job",
    "Message",
    "Reading",
    "Safety",
    "Scores",
    "Session",
    "Steer",
    "Turn",
]
