"""How much work each stage of a job does."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

Preset = Literal["paper", "quick"]
Count = Annotated[int, Meta(ge=1, le=200)]
CountOrNone = Annotated[int, Meta(ge=0, le=200)]
Many = Annotated[int, Meta(ge=2, le=5000)]


class SizeChanges(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Sizes that differ from the preset's. A trait file with fewer items gives all that it has."""

    reply_tokens: Annotated[int, Meta(ge=1, le=1024)] | None = None
    questions: Count | None = None
    rollouts: Annotated[int, Meta(ge=1, le=20)] | None = None
    min_kept: Count | None = None
    ladder_prompts: Count | None = None
    ladder_questions: Count | None = None
    ladder_chats: CountOrNone | None = None
    orderings: Count | None = None
    test_prompts: Count | None = None
    test_questions: Count | None = None
    test_chats: CountOrNone | None = None
    long_chats: CountOrNone | None = None
    batches: Annotated[int, Meta(ge=2, le=200)] | None = None
    axis_messages: Count | None = None
    probe_messages: Many | None = None
    probe_chats: Many | None = None
    buried_messages: CountOrNone | None = None
    experiment_cases: Many | None = None
    experiment_tokens: Annotated[int, Meta(ge=1, le=1024)] | None = None
    dictionary_tokens: Annotated[int, Meta(ge=200, le=500_000)] | None = None
    dictionary_checks: Many | None = None
    atlas_messages: Count | None = None
    atlas_features: Count | None = None
    graph_features: Many | None = None
    distill_examples: Annotated[int, Meta(ge=2, le=50_000)] | None = None
    distill_tokens: Annotated[int, Meta(ge=1, le=1024)] | None = None
    recheck_prompts: Many | None = None
    train_conversations: Annotated[int, Meta(ge=12, le=5000)] | None = None
    test_conversations: Many | None = None

    def over(self, sizes: "Sizes") -> "Sizes":
        return replace(sizes, **{name: n for name, n in asdict(self).items() if n is not None})


class Sizes(SizeChanges, frozen=True, kw_only=True, omit_defaults=False):
    """Every size of a job. Stored jobs may also have `ladder_chats` and `long_chats`."""

    reply_tokens: int
    questions: int
    rollouts: int
    min_kept: int
    ladder_prompts: int
    ladder_questions: int
    orderings: int
    test_prompts: int
    test_questions: int
    test_chats: int
    batches: int
    axis_messages: int
    probe_messages: int
    probe_chats: int
    buried_messages: int
    experiment_cases: int
    experiment_tokens: int
    dictionary_tokens: int
    dictionary_checks: int
    atlas_messages: int
    atlas_features: int
    graph_features: int
    distill_examples: int
    distill_tokens: int
    recheck_prompts: int
    train_conversations: int = 5000
    test_conversations: int = 5000


PRESETS: dict[Preset, Sizes] = {
    "paper": Sizes(
        reply_tokens=256,
        questions=40,
        rollouts=1,
        min_kept=20,
        ladder_prompts=10,
        ladder_questions=20,
        orderings=10,
        test_prompts=10,
        test_questions=20,
        test_chats=10,
        batches=10,
        axis_messages=10,
        probe_messages=5000,
        probe_chats=600,
        buried_messages=200,
        experiment_cases=300,
        experiment_tokens=160,
        dictionary_tokens=250_000,
        dictionary_checks=200,
        atlas_messages=40,
        atlas_features=50,
        graph_features=2048,
        distill_examples=4000,
        distill_tokens=160,
        recheck_prompts=100,
    ),
    "quick": Sizes(
        reply_tokens=24,
        questions=4,
        rollouts=1,
        min_kept=10,
        ladder_prompts=16,
        ladder_questions=2,
        orderings=1,
        test_prompts=10,
        test_questions=4,
        test_chats=2,
        batches=10,
        axis_messages=2,
        probe_messages=500,
        probe_chats=48,
        buried_messages=60,
        experiment_cases=48,
        experiment_tokens=48,
        dictionary_tokens=40_000,
        dictionary_checks=16,
        atlas_messages=6,
        atlas_features=8,
        graph_features=256,
        distill_examples=2000,
        distill_tokens=12,
        recheck_prompts=20,
    ),
}
