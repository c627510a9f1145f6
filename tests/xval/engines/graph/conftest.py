import pytest


@pytest.fixture(params=["python", "explorer"])
def engine(request):
    return request.param
