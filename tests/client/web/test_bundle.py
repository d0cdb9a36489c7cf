from tests.support.browser import required
from tools import bundle


def test_the_bundle_is_made_of_todays_sources():
    required((bundle.ROOT / "node_modules").exists(), "Node.js and `npm ci`")
    stale = [
        name for name, new in bundle.build().items() if (bundle.BUNDLE / name).read_bytes() != new
    ]
    assert stale == [], "Run `make generate`."
