import pytest

from tests.helpers.transcription import Transcriber, create_transcription


@pytest.fixture
def create_transcriber(log):
    transcribers = []

    def create_for_match(match=None, **fields):
        transcribers.append(Transcriber(match or create_transcription(log, **fields)))
        return transcribers[-1]

    yield create_for_match
    for transcriber in transcribers:
        transcriber.executor.shutdown()


@pytest.fixture
def transcriber(create_transcriber):
    return create_transcriber()
