import pytest

from tests.support.features import Subject


@pytest.fixture(scope="session", params=["qwen3", "gemma3_text"])
def subject(request, tmp_path_factory):
    """Gemma has norms after its attention and its MLP, and here a window of 40 tokens."""
    return Subject(request.param, tmp_path_factory.mktemp(request.param))
