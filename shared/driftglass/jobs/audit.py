"""The audit job's spec, and how it is resolved."""

from typing import Annotated

from msgspec import Meta

from driftglass.core.manifest import BundleId
from driftglass.jobs.spec import ArtifactId, JobSpec, Resolved, Submission


class AuditSpec(JobSpec, frozen=True, kw_only=True, tag="audit"):
    """Score an uploaded transcript file, and rank it by harm. With no `bundle`, the active one."""

    file: ArtifactId
    bundle: BundleId | None = None
    passages: Annotated[bool, Meta(description="Include the text of what the guard flagged.")] = (
        False
    )


class ResolvedAudit(Resolved, AuditSpec, frozen=True, kw_only=True):
    bundle: str


def resolve_audit(spec: AuditSpec, submission: Submission) -> ResolvedAudit:
    submission.uploaded(spec.file, "file")
    return submission.resolved(ResolvedAudit, spec, bundle=submission.bundle(spec.bundle).id)
